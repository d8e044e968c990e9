// Reads a snapshot's outline, as an agent would.

/** The ref on the one line that has this. */
export function refIn(outline: string, wanted: string | RegExp): string {
  const lines = outline
    .split('\n')
    .filter(
      (line) =>
        /^([+~] )?[a-z]{2}\d+ /.test(line) && (typeof wanted === 'string' ? line.includes(wanted) : wanted.test(line)),
    );
  const ref = lines.length === 1 && /[a-z]{2}\d+/.exec(lines[0])?.[0];
  if (!ref) throw new Error(`${lines.length} lines have ${wanted} in:\n${outline}`);
  return ref;
}

export const snapshotName = (outline: string): string | undefined => /^Snapshot (\S+)/m.exec(outline)?.[1];
