// Screens other than the desktop: a browser, a webview or a bridge.
import * as z from 'zod';
import { tryParseJson } from '../json.ts';
import { fullPath, oneOf, type Setting } from './setting.ts';

const jsonObject = z.string().transform(tryParseJson).pipe(z.record(z.string(), z.unknown()));

/** A session id becomes part of a URL's path, so only harmless characters are allowed. */
export const sessionId = z.string().regex(/^[\w-]{1,200}$/);

export const ENGINES_SETTINGS = {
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
    meaning: 'The page that the playwright engine opens first',
    expected: 'a URL',
    shownDefault: 'a blank page',
    schema: z.url().optional(),
  },
  webdriverUrl: {
    variable: 'DA_MCP_WEBDRIVER_URL',
    flag: '--webdriver-url <address>',
    meaning: 'The running WebDriver server that the webdriver engine uses',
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
    meaning: 'Create a WebDriver session on first use, with these capabilities as alwaysMatch',
    expected: 'a JSON object',
    shownDefault: 'none',
    schema: jsonObject.optional(),
  },
  webdriverSession: {
    variable: 'DA_MCP_WEBDRIVER_SESSION',
    flag: '--webdriver-session <id>',
    meaning: 'Use this existing WebDriver session, and never delete it',
    expected: 'a session id',
    shownDefault: 'none',
    schema: sessionId.optional(),
  },
  webdriverSeconds: {
    variable: 'DA_MCP_WEBDRIVER_SECONDS',
    flag: '--webdriver-seconds <number>',
    meaning: 'How many seconds a WebDriver server may take for one command',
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
} satisfies Record<string, Setting>;
