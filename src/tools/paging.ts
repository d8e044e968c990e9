/** Some clients cut a result of more than about 30,000 bytes, or move it into a file. */
export const MAX_PAGE_BYTES = 28_000;

/** How much of a text fits a page once it is written as JSON. It splits no character. */
export function pageLength(text: string): number {
  let length = 0;
  let written = 0;
  for (const character of text) {
    written += Buffer.byteLength(JSON.stringify(character)) - 2;
    if (written > MAX_PAGE_BYTES) break;
    length += character.length;
  }
  return length;
}
