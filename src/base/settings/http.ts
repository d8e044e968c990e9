// How clients connect.
import { isIP } from 'node:net';
import { join } from 'node:path';
import * as z from 'zod';
import { userFolders } from '../folders.ts';
import { fullPath, listOf, oneOf, type Setting } from './setting.ts';

export const defaultTokenPath = (): string => join(userFolders().config, 'token');

export const HTTP_SETTINGS = {
  transport: {
    variable: 'DA_MCP_TRANSPORT',
    flag: '--transport <name>',
    meaning: 'How clients connect',
    ...oneOf(['stdio', 'http'], 'stdio'),
  },
  httpHost: {
    variable: 'DA_MCP_HTTP_HOST',
    flag: '--http-host <address>',
    meaning: 'The address that HTTP listens on',
    expected: 'an IPv4 or IPv6 address, or a host name',
    shownDefault: '127.0.0.1',
    schema: z
      .string()
      .default('127.0.0.1')
      .transform((host) => host.replace(/^\[(.*)\]$/, '$1'))
      .refine((host) => isIP(host) > 0 || (/^[\w.-]+$/.test(host) && URL.canParse(`http://${host}`))),
  },
  port: {
    variable: 'DA_MCP_PORT',
    flag: '--port <number>',
    meaning: 'The port that HTTP listens on; 0 takes a free one',
    expected: 'a whole number from 0 to 65535',
    shownDefault: '3000',
    schema: z.coerce.number<string>().int().min(0).max(65_535).default(3000),
  },
  allowedHosts: {
    variable: 'DA_MCP_ALLOWED_HOSTS',
    flag: '--allowed-hosts <names>',
    meaning: 'Further names under which HTTP clients may address this machine',
    ...listOf(',', 'host names with commas between them'),
  },
  tokenPath: {
    variable: 'DA_MCP_TOKEN_PATH',
    flag: '--token-path <file>',
    meaning: 'Where the HTTP token is kept',
    expected: 'a file',
    shownDefault: "da-mcp/token in the user's config folder, or token-PORT for a server that runs beside another",
    schema: fullPath.prefault(defaultTokenPath),
  },
  allowPlainHttp: {
    variable: 'DA_MCP_ALLOW_PLAIN_HTTP',
    flag: '--allow-plain-http',
    meaning: 'Listen beyond loopback without TLS, where the network itself is trusted or encrypted',
    expected: 'on or off',
    shownDefault: 'off',
    schema: z.stringbool().default(false),
  },
  tlsCert: {
    variable: 'DA_MCP_TLS_CERT',
    flag: '--tls-cert <file>',
    meaning: 'Serve HTTPS with this certificate',
    expected: 'a PEM file',
    shownDefault: 'none',
    schema: fullPath.optional(),
  },
  tlsKey: {
    variable: 'DA_MCP_TLS_KEY',
    flag: '--tls-key <file>',
    meaning: "The certificate's private key",
    expected: 'a PEM file',
    shownDefault: 'none',
    schema: fullPath.optional(),
  },
} satisfies Record<string, Setting>;
