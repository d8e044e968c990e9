// What launching has in common on every system.
import { DaError, quote } from '../base/errors.ts';
import { helperEnvironment } from '../base/secrets.ts';
import type { Launched } from './engine.ts';

export const OUTPUT_TAIL_BYTES = 4096;

/** What Electron, Node, an editor or an AppImage sets for its own children. It breaks other programs, or misleads them. */
const CLIENT_VARIABLE =
  /^((ELECTRON|VSCODE)_\w+|NODE_CHANNEL_\w+|CHROME_DESKTOP|APPIMAGE\w*|APPDIR|ARGV0|OWD|DESKTOP_STARTUP_ID|XDG_ACTIVATION_TOKEN|GIO_LAUNCHED_\w+|__CFBundleIdentifier)$/i;
/** Where Electron, the snap of VS Code and PyInstaller keep the value that a variable had before they changed it. */
const SAVED_VARIABLE = /^ORIGINAL_(XDG_CURRENT_DESKTOP)$|^(\w+)_VSCODE_SNAP_ORIG$|^(LD_LIBRARY_PATH)_ORIG$/;

/** The server's environment as the desktop would have given it: without the secrets, and without the client's additions. */
export function desktopEnvironment(inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const variables = new Map(Object.entries(helperEnvironment(inherited)));
  for (const [name, value] of [...variables]) {
    const original = SAVED_VARIABLE.exec(name)?.slice(1).find(Boolean);
    if (original || CLIENT_VARIABLE.test(name)) variables.delete(name);
    if (original && value) variables.set(original, value);
    else if (original) variables.delete(original);
  }
  const bundle = inherited.APPDIR?.replace(/\/+$/, '');
  const isInAppImage = (folder: string): boolean =>
    /^\/\S*\/\.mount_[^/]+(\/|$)/.test(folder) || (!!bundle && `${folder}/`.startsWith(`${bundle}/`));
  for (const [name, value = ''] of variables) {
    const folders = value.split(':');
    if (!folders.some(isInAppImage)) continue;
    // An empty entry would stand for the working folder.
    const others = folders.filter((folder) => folder !== '' && !isInAppImage(folder));
    if (others.length > 0) variables.set(name, others.join(':'));
    else variables.delete(name);
  }
  return Object.fromEntries(variables);
}

export function outcomeOf(pid: number, exitCode: number, tail: Buffer, writtenBytes: number): Launched {
  return { pid, exitCode, output: tail.toString(), ...(writtenBytes > tail.length && { outputCut: true }) };
}

export function takesNoArguments(name: string): DaError {
  return new DaError(
    'INVALID_ARGUMENT',
    `${quote(name)} is not a program, so it takes no arguments`,
    'Put the program that should run it first in argv.',
  );
}

/** A scheme has two letters or more, unlike a Windows drive. */
export const isUrl = (text: string): boolean => /^[a-z][a-z\d+.-]+:(\S|$)/i.test(text) && URL.canParse(text);

export function programNotFound(name: string): DaError {
  const nextStep = /\s/.test(name)
    ? 'No shell splits argv: give the program and each argument as an item of its own.'
    : 'Check the name, or give the full path.';
  return new DaError('NOT_FOUND', `${quote(name)} is not a program, an app, a file or a URL`, nextStep);
}
