function quoted(argument: string): string {
  // Backslashes are special only before a quote, and the closing one counts.
  const escaped = argument.replace(/\\+/g, (slashes, at: number) =>
    (argument[at + slashes.length] ?? '"') === '"' ? slashes + slashes : slashes,
  );
  return `"${escaped.replaceAll('"', '\\"')}"`;
}

/** Joins arguments so that a program's C runtime splits them as they were. */
export function joinCommandLine(argv: readonly string[]): string {
  return argv.map((argument) => (/^[^\s"]+$/.test(argument) ? argument : quoted(argument))).join(' ');
}
