// Windows passes a program one line of text, which the program splits itself.
import { DaError, quote } from '../../base/errors.ts';

/** The hidden subcommand that runs `openWithShell` and prints the outcome as JSON. */
export const SHELL_OPEN_COMMAND = 'shell-open';

/** `innerQuote` is how the reader wants a quote written inside quotes. */
function quoted(argument: string, innerQuote: string): string {
  // Backslashes are special only before a quote, and the closing one counts.
  const escaped = argument.replace(/\\+/g, (slashes, at: number) =>
    (argument[at + slashes.length] ?? '"') === '"' ? slashes + slashes : slashes,
  );
  return `"${escaped.replaceAll('"', innerQuote)}"`;
}

/** Joins arguments so that a program's C runtime splits them as they were. */
export function joinCommandLine(argv: readonly string[]): string {
  return argv.map((argument) => (/^[^\s"]+$/.test(argument) ? argument : quoted(argument, '\\"'))).join(' ');
}

/** The line that makes cmd.exe run a batch file with these arguments as text, whatever they hold. */
export function batchCommandLine(cmd: string, [file, ...args]: readonly string[]): string {
  if (/["%^]/.test(file) || [file, ...args].some((text) => /[\r\n]/.test(text)))
    throw new DaError(
      'INVALID_ARGUMENT',
      `${quote(file)} cannot be run safely, as cmd.exe would act on a line break in an argument, or on % or ^ in the path`,
      'Change that argument, or start the program that the script runs.',
    );
  // Quotes do not stop cmd.exe from expanding %NAME%. An empty part of a variable after each % does.
  const texts = args.map((argument) => quoted(argument, '""').replaceAll('%', '%%cd:~,%'));
  // The switches overrule the registry: no AutoRun, no echo, the extensions on, and !NAME! not expanded.
  return `${joinCommandLine([cmd])} /d /q /e:on /v:off /s /c "${[`"${file}"`, ...texts].join(' ')}"`;
}
