// What one result may hold. Past their own limits, clients cut a result without a word, or refuse all of it.
import { type EncodedImage, encode } from '../vision/encoding.ts';
import { decodePicture } from '../vision/picture.ts';

/** In UTF-8, which is how Codex counts. It cuts at about 40,000 bytes, and Claude Code and OpenCode at 50,000. */
export const MAX_TEXT_BYTES = 32_000;
/** OpenCode cuts at 2,000 lines. */
export const MAX_TEXT_LINES = 1900;
/** 700 KB once it is base64. Claude Desktop takes 1 MB for a whole result. */
export const MAX_IMAGE_BYTES = 525_000;
/** The end of a text holds its notes and its `nextOffset`, so a cut keeps this share of the budget for it. */
const TAIL_SHARE = 0.2;
const NOTE_BYTES = 200;
const JPEG_QUALITIES = [70, 50];

/** How many of the characters, from the first on, fit a share of the budget. The count is in UTF-16 units. */
function lengthWithin(characters: Iterable<string>, share: number): number {
  let bytes = (MAX_TEXT_BYTES - NOTE_BYTES) * share;
  let lines = (MAX_TEXT_LINES - 3) * share;
  let length = 0;
  for (const character of characters) {
    bytes -= Buffer.byteLength(character);
    if (character === '\n') lines--;
    if (bytes < 0 || lines < 0) break;
    length += character.length;
  }
  return length;
}

/** The text itself if it fits. Otherwise its start and its end, with a line between them that tells of the cut. */
export function fitText(text: string): string {
  if (text.length < MAX_TEXT_LINES) return text;
  if (Buffer.byteLength(text) <= MAX_TEXT_BYTES && text.split('\n').length <= MAX_TEXT_LINES) return text;
  const head = text.slice(0, lengthWithin(text, 1 - TAIL_SHARE));
  const rest = text.slice(head.length);
  const tail = rest.slice(rest.length - lengthWithin([...rest.slice(-MAX_TEXT_BYTES)].reverse(), TAIL_SHARE));
  const note = `[${rest.length - tail.length} characters are left out here, as the result is too long. The call ran in full; ask for less at a time to see them.]`;
  return [head, note, tail].join('\n');
}

const totalBytes = (images: readonly EncodedImage[]): number => images.reduce((sum, { data }) => sum + data.length, 0);

/** The size stays, so that coordinates in the image hold. */
async function compressed(image: EncodedImage, quality: number): Promise<EncodedImage> {
  const picture = await decodePicture(image.data);
  const jpeg = await encode(picture, { width: picture.width, height: picture.height }, 'jpeg', quality);
  return jpeg.data.length < image.data.length ? jpeg : image;
}

/**
 * Makes several images share the budget: they are compressed further, and if that is not enough the first ones go.
 * An image by itself is left as its tool made it, which is within the budget unless the caller chose its format.
 */
export async function fitImages(
  originals: readonly EncodedImage[],
): Promise<{ images: readonly EncodedImage[]; note?: string }> {
  if (originals.length < 2 || totalBytes(originals) <= MAX_IMAGE_BYTES) return { images: originals };
  const images = [...originals];
  for (const quality of JPEG_QUALITIES) {
    for (const [index, original] of originals.entries()) {
      images[index] = await compressed(original, quality);
      if (totalBytes(images) <= MAX_IMAGE_BYTES)
        return { images, note: 'Images were compressed to fit in one result.' };
    }
  }
  while (images.length > 1 && totalBytes(images) > MAX_IMAGE_BYTES) images.shift();
  const dropped = originals.length - images.length;
  return {
    images,
    note: `The first ${dropped} of ${originals.length} images are left out, as one result holds no more.`,
  };
}
