// What the agent may do, and what is recorded of it.
import { delimiter } from 'node:path';
import { fullPath, listOf, onOrOff, type Setting } from './setting.ts';

// Several separators are accepted, because two names that were read as one would deny no program at all.
const apps = listOf(/[,;\n]/, 'names of programs with commas between them');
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
    ...onOrOff,
  },
  allowApps: {
    variable: 'DA_MCP_ALLOW_APPS',
    flag: '--allow-apps <names>',
    meaning: 'The only programs that may be seen and operated',
    ...apps,
    shownDefault: 'all',
  },
  denyApps: {
    variable: 'DA_MCP_DENY_APPS',
    flag: '--deny-apps <names>',
    meaning:
      'Programs that may be neither seen nor operated, besides the password managers. The name none allows those too',
    ...apps,
    shownDefault: 'well-known password managers',
  },
  fileRoots: {
    variable: 'DA_MCP_FILE_ROOTS',
    flag: '--file-roots <folders>',
    meaning: 'Turns the file tools on for these folders, and lets screenshots be saved inside them',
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
