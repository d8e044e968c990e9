// Where the servers run, which the programs that they launch inherit.
import { homedir } from 'node:os';

/** Never the workspace, whose files could stand in for programs. */
export const SERVER_FOLDER = homedir();

/** With these, an Electron program would start as plain Node, or as a part of this editor. */
const isEditors = (name: string): boolean => /^(ELECTRON_RUN_AS_NODE$|VSCODE_)/.test(name);

export const editorVariables = (): string[] => Object.keys(process.env).filter(isEditors).sort();

export const serverEnvironment = (): Record<string, string> =>
  Object.fromEntries(Object.entries(process.env as Record<string, string>).filter(([name]) => !isEditors(name)));
