import * as fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { Random } from '../../scripts/screens/random.ts';
import { fitImages, fitText, MAX_IMAGE_BYTES, MAX_TEXT_BYTES, MAX_TEXT_LINES } from '../../src/server/result-budget.ts';

test('a text is whole, or else within the budget with its start, its end and a true count of the rest', () => {
  const piece = fc.string({ unit: fc.constantFrom('a', '\n', 'é', '漢', '😀'), minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(piece, fc.integer({ min: 0, max: 9000 }), (unit, count) => {
      const text = `start${unit.repeat(count)}end`;
      const fitted = fitText(text);
      const fits = (some) => Buffer.byteLength(some) <= MAX_TEXT_BYTES && some.split('\n').length <= MAX_TEXT_LINES;
      expect([fits(fitted), fitted.isWellFormed(), fitted === text]).toEqual([true, true, fits(text)]);
      if (fitted === text) return;
      const [head, leftOut, tail] = fitted.split(/\n\[(\d+) characters are left out.*\n/);
      expect([text.startsWith(head), text.endsWith(tail), tail.endsWith('end')]).toEqual([true, true, true]);
      expect(head.length + Number(leftOut) + tail.length).toBe(text.length);
    }),
    { numRuns: 60 },
  );
});

/** Noise, which PNG cannot compress. The width tells the images apart. */
async function noise(count) {
  const random = new Random(1);
  const pixels = Buffer.from(Uint8Array.from({ length: 500 * 400 * 3 }, () => random.int(0, 255)));
  const image = (width) => sharp(pixels.subarray(0, width * 400 * 3), { raw: { width, height: 400, channels: 3 } });
  return Promise.all(
    Array.from({ length: count }, async (_, at) => ({
      format: 'png',
      data: await image(400 + at)
        .png()
        .toBuffer(),
    })),
  );
}

const widthsOf = (images) => Promise.all(images.map(async ({ data }) => (await sharp(data).metadata()).width));
const bytesOf = (images) => Buffer.concat(images.map(({ data }) => data)).length;

test('images share the budget at their own size, and the last ones stay where not all can', async () => {
  const few = await fitImages(await noise(3));
  expect([await widthsOf(few.images), few.note]).toEqual([[400, 401, 402], expect.stringContaining('compressed')]);
  const many = await fitImages(await noise(12));
  const widths = await widthsOf(many.images);
  expect([widths.at(-1), many.note]).toEqual([411, expect.stringContaining(`first ${12 - widths.length} of 12`)]);
  expect(Math.max(bytesOf(few.images), bytesOf(many.images))).toBeLessThanOrEqual(MAX_IMAGE_BYTES);
});
