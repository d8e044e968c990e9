// Where upgrades come from.
import * as z from 'zod';
import { BUILD } from '../product.ts';
import type { Setting } from './setting.ts';

export const UPDATES_SETTINGS = {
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
    meaning: 'How many seconds a download may stall before it fails',
    expected: 'a number from 1 to 3600',
    shownDefault: '30',
    schema: z.coerce.number<string>().min(1).max(3600).default(30),
  },
} satisfies Record<string, Setting>;
