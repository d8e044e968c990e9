// Corrects misreadings that show in the form of a word. The models were trained on prose, and know neither hashes nor
// addresses.
import type { Run } from '../detect/runs.ts';
import type { Gray } from '../gray.ts';
import type { Word } from './recogniser.ts';

const HEX_TWINS: Partial<Record<string, string>> = {
  O: '0',
  o: '0',
  '@': '0',
  l: '1',
  I: '1',
  i: '1',
  S: '5',
  '¢': 'c',
  '€': 'e',
  '£': 'f',
};
const MIN_HASH_LENGTH = 7;

/** A hash mixes digits and the letters a to f throughout, which no word or product code does. */
function correctHash(token: string): string {
  const slips = token.match(/[^\da-f]/g)?.length ?? 0;
  const changes = token.match(/\d[a-f]|[a-f](?=\d)/g)?.length ?? 0;
  // Only c and f look like their capitals. Any other capital is really there, as in a password.
  const isMixedCase = /[ABDE]/.test(token);
  if (token.length < MIN_HASH_LENGTH || changes < 2 || slips > token.length / 4 || isMixedCase) return token;
  // A character that the model could not decide on is given twice, once in each form.
  const mended = token
    .replace(/0[Oo]|[Oo]0|1l|l1|5S|S5|c¢|¢c|cC|Cc/g, (pair) => (token.length % 2 === 1 ? pair[0] : pair))
    .replace(/[^\da-f]/g, (slip) => HEX_TWINS[slip] ?? slip.toLowerCase());
  return /^[\da-f]+$/.test(mended) ? mended : token;
}

export function mendSpelling(words: readonly Word[]): Word[] {
  const mended: Word[] = [];
  for (const word of words) {
    const last = mended.at(-1);
    // The wide @ of an address passes for the start of a word.
    if (
      last &&
      /\w$/.test(last.text) &&
      /^@[\w-]+\.\w{2}/.test(word.text) &&
      word.left - last.right < 0.4 * ((word.right - word.left) / word.text.length)
    )
      mended[mended.length - 1] = { ...last, text: last.text + word.text, right: word.right };
    else mended.push({ ...word, text: word.text.replace(/[\w@¢€£]+/g, correctHash) });
  }
  return mended;
}

/** Small letters that have the shape of their capitals. */
const ONE_SHAPE = /^[cosvwxzвгджзиклмнопрстхцчшщэюяф]\p{Ll}{2}/u;

/** The models go by shape, but a capital also stands taller than the letters after it. */
export function correctCapital(
  { data, stride }: Gray,
  { box, ascent, background, ink, isWhiteCaption }: Run,
  words: readonly Word[],
): Word[] {
  const [first, ...rest] = words;
  if (!first || isWhiteCaption || !ONE_SHAPE.test(first.text)) return [...words];
  const inkedRows = (left: number, right: number): number[] => {
    const rows: number[] = [];
    for (let y = 0; y < box.height; y++) {
      const row = data.subarray((box.y + y) * stride + box.x + left, (box.y + y) * stride + box.x + right);
      if (row.some((tone) => (tone - background) / (ink - background) > 0.45)) rows.push(y);
    }
    return rows;
  };
  const width = Math.ceil(0.55 * ascent);
  const own = inkedRows(0, width);
  const tops = Array.from(
    { length: Math.min(12, Math.floor(box.width / width) - 2) },
    (_, at) => inkedRows((at + 2) * width, (at + 3) * width)[0] ?? 0,
  );
  // What starts lower still is a comma or a hyphen.
  const bodyTop = tops.filter((top) => top < 0.45 * ascent).sort((a, b) => b - a)[0] ?? 0;
  const isCapital =
    bodyTop - own[0] >= 0.17 * ascent && (!/^[фр]/.test(first.text) || own[own.length - 1] <= ascent + 1);
  return isCapital ? [{ ...first, text: first.text[0].toUpperCase() + first.text.slice(1) }, ...rest] : [...words];
}
