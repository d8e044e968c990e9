// What the agent may do, and what is recorded of it.
import { delimiter } from 'node:path';
import * as z from 'zod';
import { fullPath, listOf, type Setting } from './setting.ts';

const folders = listOf(delimiter, 'folders, separated as in PATH');

export const SAFETY_SETTINGS = {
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
} satisfies Record<string, Setting>;
