// The working folder and the environment of the servers. The programs that they launch inherit both.
import { homedir } from 'node:os';

/** Never the workspace, whose files could stand in for programs. */
export const SERVER_FOLDER = homedir();

/** With these, an Electron program would start as plain Node, or as a part of this editor. */
const isEditorVariable = (name: string): boolean => /^(ELECTRON_RUN_AS_NODE$|VSCODE_)/.test(name);

export const editorVariables = (): string[] => Object.keys(process.env).filter(isEditorVariable).sort();

export const serverEnvironment = (): Record<string, string> =>
  Object.fromEntries(Object.entries(process.env as Record<string, string>).filter(([name]) => !isEditorVariable(name)));
