// How clients, viewers and monitoring connect.
import { isIP } from 'node:net';
import { join } from 'node:path';
import * as z from 'zod';
import { userFolders } from '../folders.ts';
import { fullPath, listOf, oneOf, onOrOff, type Setting } from './setting.ts';

export const DEFAULT_PORT = 3000;
export const defaultTokenPath = (): string => join(userFolders().config, 'token');

const listeningHost = {
  expected: 'an IPv4 or IPv6 address, or a host name',
  shownDefault: '127.0.0.1',
  schema: z
    .string()
    .default('127.0.0.1')
    .transform((host) => host.replace(/^\[(.*)\]$/, '$1'))
    .refine((host) => isIP(host) > 0 || (/^[\w.-]+$/.test(host) && URL.canParse(`http://${host}`))),
};
const portNumber = z.coerce.number<string>().int().min(0).max(65_535);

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
    ...listeningHost,
  },
  port: {
    variable: 'DA_MCP_PORT',
    flag: '--port <number>',
    meaning: 'The port that HTTP listens on; 0 takes a free one',
    expected: 'a whole number from 0 to 65535',
    shownDefault: '3000',
    schema: portNumber.default(DEFAULT_PORT),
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
    ...onOrOff,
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
  maxUploadMb: {
    variable: 'DA_MCP_MAX_UPLOAD_MB',
    flag: '--max-upload-mb <number>',
    meaning: 'The largest file that HTTP takes in, in MiB',
    expected: 'a whole number from 1',
    shownDefault: '10240',
    schema: z.coerce.number<string>().int().min(1).default(10_240),
  },
  metrics: {
    variable: 'DA_MCP_METRICS',
    flag: '--metrics',
    meaning: 'Serve Prometheus metrics at /metrics, without the token',
    ...onOrOff,
  },
  watchHost: {
    variable: 'DA_MCP_WATCH_HOST',
    flag: '--watch-host <address>',
    meaning: "The address that a private desktop's live view listens on",
    ...listeningHost,
  },
  watchPort: {
    variable: 'DA_MCP_WATCH_PORT',
    flag: '--watch-port <number>',
    meaning:
      "The live view's port; 0 takes a free one, and with a fixed port its addresses stay the same after a restart",
    expected: 'a whole number from 0 to 65535, or off',
    shownDefault: '0',
    schema: z.union([z.string().toLowerCase().pipe(z.literal('off')), portNumber]).default(0),
  },
} satisfies Record<string, Setting>;
