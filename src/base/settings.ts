import { delimiter, join, resolve } from 'node:path';
import * as z from 'zod';
import { quote, UsageError } from './errors.ts';
import type { Size } from './geometry.ts';
import { LOG_LEVELS } from './log.ts';
import { userFolders } from './product.ts';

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

const side = z.coerce.number<string>().int().min(200).max(16_384);
const screenSize = z
  .string()
  .transform((text) => text.split(/[x×]/i))
  .pipe(z.tuple([side, side]))
  .transform(([width, height]): Size => ({ width, height }));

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
    ...oneOf(['system'], 'system'),
  },
  transport: {
    variable: 'DA_MCP_TRANSPORT',
    flag: '--transport <name>',
    meaning: 'How clients connect',
    ...oneOf(['stdio'], 'stdio'),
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
    schema: z
      .string()
      .optional()
      .transform((folder) => resolve(folder ?? join(userFolders().data, 'tessdata'))),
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
    meaning: 'The only folders that screenshots may be saved in',
    ...listOf(delimiter, 'folders, separated as in PATH'),
  },
} satisfies Record<string, Setting>;

export type Settings = { readonly [Key in keyof typeof SETTINGS]: z.output<(typeof SETTINGS)[Key]['schema']> };

/** A flag beats its variable, and an empty variable counts as not set. */
export function readSettings(environment: NodeJS.ProcessEnv, flags: Readonly<Record<string, unknown>> = {}): Settings {
  const entries = Object.entries<Setting>(SETTINGS).map(([key, setting]) => {
    const isFlag = flags[key] !== undefined;
    const text = (isFlag ? String(flags[key]) : environment[setting.variable])?.trim() || undefined;
    const parsed = setting.schema.safeParse(text);
    if (parsed.success) return [key, parsed.data];
    const source = isFlag ? `${setting.flag.split(' ')[0]} (${setting.variable})` : setting.variable;
    throw new UsageError(`${source} is ${quote(text ?? '')}. It must be ${setting.expected}.`);
  });
  return Object.fromEntries(entries) as Settings;
}
