import { isIP } from 'node:net';
import { delimiter, join, resolve } from 'node:path';
import * as z from 'zod';
import { quote, UsageError } from './errors.ts';
import { expandHome, userFolders } from './folders.ts';
import type { Size } from './geometry.ts';
import { LOG_LEVELS } from './log.ts';
import { BUILD } from './product.ts';

export interface Setting<Value = unknown> {
  readonly variable: string;
  /** As `commander` spells it. */
  readonly flag: string;
  readonly meaning: string;
  /** Completes "It must be …". */
  readonly expected: string;
  readonly shownDefault: string;
  readonly schema: z.ZodType<Value, string | undefined>;
}

type Values<Value> = Pick<Setting<Value>, 'expected' | 'shownDefault' | 'schema'>;

function oneOf<const Name extends string>(names: readonly [Name, ...Name[]], usual: NoInfer<Name>): Values<Name> {
  return {
    expected: `one of ${names.join(', ')}`,
    shownDefault: usual,
    schema: z.string().toLowerCase().default(usual).pipe(z.enum(names)),
  };
}

function listOf(separator: string, expected: string): Values<string[]> {
  const split = (text: string): string[] =>
    text
      .split(separator)
      .map((item) => item.trim())
      .filter(Boolean);
  return { expected, shownDefault: 'none', schema: z.string().default('').transform(split) };
}

const fullPath = z.string().transform((path) => resolve(expandHome(path)));
const folders = listOf(delimiter, 'folders, separated as in PATH');
const side = z.coerce.number<string>().int().min(200).max(16_384);
const screenSize = z
  .string()
  .transform((text) => text.split(/[x×]/i))
  .pipe(z.tuple([side, side]))
  .transform(([width, height]): Size => ({ width, height }));
const jsonObject = z
  .string()
  .transform((text): unknown => {
    try {
      return JSON.parse(text);
    } catch {
      return undefined;
    }
  })
  .pipe(z.record(z.string(), z.unknown()));

/** It becomes part of an address. */
export const sessionId = z.string().regex(/^[\w-]{1,200}$/);

export const SETTINGS = {
  log: {
    variable: 'DA_MCP_LOG',
    flag: '--log <level>',
    meaning: 'How much is logged to stderr',
    ...oneOf(LOG_LEVELS, 'info'),
  },
  scale: {
    variable: 'DA_MCP_SCALE',
    flag: '--scale <factor>',
    meaning: 'Physical pixels in one coordinate unit',
    expected: 'fit, or a number from 1 to 100',
    shownDefault: 'fit',
    schema: z
      .union([z.string().toLowerCase().pipe(z.literal('fit')), z.coerce.number<string>().min(1).max(100)])
      .default('fit'),
  },
  headless: {
    variable: 'DA_MCP_HEADLESS',
    flag: '--headless [size]',
    meaning: 'Work on a private virtual desktop (Linux), 1366x768 unless a size is given',
    expected: 'on, off, or a size such as 1920x1080 with sides from 200 to 16384',
    shownDefault: 'off',
    schema: z
      .union([
        z.stringbool().transform((on): Size | undefined => (on ? { width: 1366, height: 768 } : undefined)),
        screenSize,
      ])
      .optional(),
  },
  engine: {
    variable: 'DA_MCP_ENGINE',
    flag: '--engine <name>',
    meaning: 'What the tools operate',
    ...oneOf(['system', 'playwright', 'webdriver', 'robotjs', 'pi-helper'], 'system'),
  },
  browser: {
    variable: 'DA_MCP_BROWSER',
    flag: '--browser <program>',
    meaning: 'The Chromium that the playwright engine starts',
    expected: 'a name or a path',
    shownDefault: 'the Chromium, Chrome or Edge that is found',
    schema: z.string().optional(),
  },
  startUrl: {
    variable: 'DA_MCP_START_URL',
    flag: '--start-url <address>',
    meaning: 'The page that this browser opens first',
    expected: 'a URL',
    shownDefault: 'a blank page',
    schema: z.url().optional(),
  },
  webdriverUrl: {
    variable: 'DA_MCP_WEBDRIVER_URL',
    flag: '--webdriver-url <address>',
    meaning: 'A WebDriver server that is running already',
    expected: 'an http address on localhost, 127.0.0.1 or [::1], without a user name',
    shownDefault: 'none',
    schema: z
      .url({ protocol: /^http$/, hostname: /^(localhost|127(\.\d+){3}|\[::1\])$/ })
      .refine((address) => !address.includes('@'))
      .optional(),
  },
  webdriverCapabilities: {
    variable: 'DA_MCP_WEBDRIVER_CAPABILITIES',
    flag: '--webdriver-capabilities <json>',
    meaning: 'Make a session there on first use, with these as alwaysMatch',
    expected: 'a JSON object',
    shownDefault: 'none',
    schema: jsonObject.optional(),
  },
  webdriverSession: {
    variable: 'DA_MCP_WEBDRIVER_SESSION',
    flag: '--webdriver-session <id>',
    meaning: 'Use this session there instead, and never delete it',
    expected: 'a session id',
    shownDefault: 'none',
    schema: sessionId.optional(),
  },
  webdriverSeconds: {
    variable: 'DA_MCP_WEBDRIVER_SECONDS',
    flag: '--webdriver-seconds <number>',
    meaning: 'How long a driver may take over one command',
    expected: 'a number from 1 to 3600',
    shownDefault: '20',
    schema: z.coerce.number<string>().min(1).max(3600).default(20),
  },
  tauriDriver: {
    variable: 'DA_MCP_TAURI_DRIVER',
    flag: '--tauri-driver <program>',
    meaning: 'The tauri-driver program',
    expected: 'a name or a path',
    shownDefault: 'tauri-driver',
    schema: z.string().default('tauri-driver'),
  },
  piLoader: {
    variable: 'DA_MCP_PI_LOADER',
    flag: '--pi-loader <file>',
    meaning: 'A module whose default export gives the pi-helper engine its backend',
    expected: 'a file',
    shownDefault: 'none',
    schema: fullPath.optional(),
  },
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
    shownDefault: "da-mcp/token in the user's config folder",
    schema: fullPath.prefault(() => join(userFolders().config, 'token')),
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
  screenshotBackend: {
    variable: 'DA_MCP_SCREENSHOT_BACKEND',
    flag: '--screenshot-backend <name>',
    meaning: 'How the screen is captured; auto turns to screenshot-desktop if native capture fails',
    ...oneOf(['auto', 'native', 'screenshot-desktop'], 'auto'),
  },
  ocrBackend: {
    variable: 'DA_MCP_OCR_BACKEND',
    flag: '--ocr-backend <name>',
    meaning: 'What recognises text: the built-in engine, or the tesseract program',
    ...oneOf(['wasm', 'cli'], 'wasm'),
  },
  tesseractBin: {
    variable: 'DA_MCP_TESSERACT_BIN',
    flag: '--tesseract-bin <program>',
    meaning: 'The tesseract program',
    expected: 'a name or a path',
    shownDefault: 'tesseract',
    schema: z.string().default('tesseract'),
  },
  tessdataDir: {
    variable: 'DA_MCP_TESSDATA_DIR',
    flag: '--tessdata-dir <folder>',
    meaning: 'Where further language packs are',
    expected: 'a folder',
    shownDefault: "da-mcp/tessdata in the user's data folder",
    schema: fullPath.prefault(() => join(userFolders().data, 'tessdata')),
  },
  tessdataUrl: {
    variable: 'DA_MCP_TESSDATA_URL',
    flag: '--tessdata-url <address>',
    meaning: 'Where install-tesseract gets language packs',
    expected: 'an HTTPS address',
    shownDefault: 'tessdata_fast 4.1.0 on GitHub',
    schema: z.url().default('https://raw.githubusercontent.com/tesseract-ocr/tessdata_fast/4.1.0'),
  },
  disabledTools: {
    variable: 'DA_MCP_DISABLED_TOOLS',
    flag: '--disabled-tools <names>',
    meaning: 'Tools to turn off',
    ...listOf(',', 'tool names with commas between them'),
  },
  readOnly: {
    variable: 'DA_MCP_READ_ONLY',
    flag: '--read-only',
    meaning: 'Offer only the tools that look, and write no file',
    expected: 'on or off',
    shownDefault: 'off',
    schema: z.stringbool().default(false),
  },
  fileRoots: {
    variable: 'DA_MCP_FILE_ROOTS',
    flag: '--file-roots <folders>',
    meaning: 'Turns the file tools on for these folders, and keeps saved screenshots inside them',
    ...folders,
    schema: folders.schema.transform((roots) => roots.map((root) => fullPath.parse(root))),
  },
  trace: {
    variable: 'DA_MCP_TRACE',
    flag: '--trace <folder>',
    meaning: 'Record each call there, with pictures, as JSON Lines and an HTML timeline',
    expected: 'a folder',
    shownDefault: 'off',
    schema: fullPath.optional(),
  },
  updateUrl: {
    variable: 'DA_MCP_UPDATE_URL',
    flag: '--update-url <address>',
    meaning: 'The GitHub-style "latest release" address that upgrade asks',
    expected: 'an HTTPS address',
    shownDefault: 'set at build time',
    schema: z
      .url()
      .optional()
      .transform((address) => address ?? BUILD.updateUrl),
  },
  stallSeconds: {
    variable: 'DA_MCP_STALL_SECONDS',
    flag: '--stall-seconds <number>',
    meaning: 'How long a download may stay silent',
    expected: 'a number from 1 to 3600',
    shownDefault: '30',
    schema: z.coerce.number<string>().min(1).max(3600).default(30),
  },
} satisfies Record<string, Setting>;

export type Settings = { readonly [Key in keyof typeof SETTINGS]: z.output<(typeof SETTINGS)[Key]['schema']> };

type Flags = Readonly<Record<string, unknown>>;

/** A flag beats its variable, and an empty variable counts as not set. */
function givenText(
  key: string,
  { variable }: Setting,
  environment: NodeJS.ProcessEnv,
  flags: Flags,
): string | undefined {
  return (flags[key] === undefined ? environment[variable] : String(flags[key]))?.trim() || undefined;
}

export function readSettings(environment: NodeJS.ProcessEnv, flags: Flags = {}): Settings {
  const entries = Object.entries<Setting>(SETTINGS).map(([key, setting]) => {
    const text = givenText(key, setting, environment, flags);
    const parsed = setting.schema.safeParse(text);
    if (parsed.success) return [key, parsed.data];
    const source = flags[key] === undefined ? setting.variable : `${setting.flag.split(' ')[0]} (${setting.variable})`;
    throw new UsageError(`${source} is ${quote(text ?? '')}. It must be ${setting.expected}.`);
  });
  return Object.fromEntries(entries) as Settings;
}

/** Flags that give a server which starts elsewhere the settings that were given here, the transport aside. */
export function flagsFor(environment: NodeJS.ProcessEnv, flags: Flags): string[] {
  const settings: Flags = readSettings(environment, flags);
  return Object.entries<Setting>(SETTINGS).flatMap(([key, setting]) => {
    const [text, value] = [givenText(key, setting, environment, flags), settings[key]];
    const [name, placeholder] = setting.flag.split(' ');
    if (text === undefined || key === 'transport') return [];
    if (!placeholder) return value ? name : [];
    // The parsed value has full paths.
    return `${name}=${key === 'fileRoots' ? (value as string[]).join(delimiter) : typeof value === 'string' ? value : text}`;
  });
}
