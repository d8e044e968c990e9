// Which desktop is operated, and how it is captured and logged.
import * as z from 'zod';
import type { Size } from '../geometry.ts';
import { LOG_FORMATS, LOG_LEVELS } from '../log.ts';
import { fullPath, listOf, oneOf, type Setting } from './setting.ts';

const side = z.coerce.number<string>().int().min(200).max(16_384);
const screenSize = z
  .string()
  .transform((text) => text.split(/[x×]/i))
  .pipe(z.tuple([side, side]))
  .transform(([width, height]): Size => ({ width, height }));

export const DESKTOP_SETTINGS = {
  log: {
    variable: 'DA_MCP_LOG',
    flag: '--log <level>',
    meaning: 'How much is logged to stderr',
    ...oneOf(LOG_LEVELS, 'info'),
  },
  logFormat: {
    variable: 'DA_MCP_LOG_FORMAT',
    flag: '--log-format <name>',
    meaning: 'How lines are logged; json gives one object a line, with time, level and message',
    ...oneOf(LOG_FORMATS, 'text'),
  },
  scale: {
    variable: 'DA_MCP_SCALE',
    flag: '--scale <factor>',
    meaning: 'How many physical pixels one unit of the coordinates is',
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
  headlessHome: {
    variable: 'DA_MCP_HEADLESS_HOME',
    flag: '--headless-home <folder>',
    meaning: "The private desktop's home folder; a temporary one is removed when the server ends",
    expected: 'a folder, or temporary',
    shownDefault: "da-mcp/desktops/1 in the user's data folder, or the next number that is free",
    schema: z.union([z.string().toLowerCase().pipe(z.literal('temporary')), fullPath]).optional(),
  },
  headlessEnv: {
    variable: 'DA_MCP_HEADLESS_ENV',
    flag: '--headless-env <names>',
    meaning: "Further environment variables to pass on to the private desktop's programs",
    ...listOf(',', 'variable names with commas between them'),
  },
  screenshotBackend: {
    variable: 'DA_MCP_SCREENSHOT_BACKEND',
    flag: '--screenshot-backend <name>',
    meaning: 'How the screen is captured; auto falls back to screenshot-desktop if native capture fails',
    ...oneOf(['auto', 'native', 'screenshot-desktop'], 'auto'),
  },
} satisfies Record<string, Setting>;
