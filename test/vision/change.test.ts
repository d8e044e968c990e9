import sharp from 'sharp';
import { expect, test } from 'vitest';
import { changeBetween } from '../../src/vision/change.ts';
import { decodePicture, toFrame } from '../../src/vision/picture.ts';

async function drawn(shapes) {
  const svg = `<svg width="80" height="60" font-family="DejaVu Sans"><rect width="80" height="60" fill="#eee"/>${shapes}</svg>`;
  return toFrame(await decodePicture(await sharp(Buffer.from(svg)).png().toBuffer()), {
    x: 100,
    y: 50,
    width: 80,
    height: 60,
  });
}

const change = (before, after) => changeBetween(before, after, () => true);

test.for([10, 13, 16, 24])('any digit of size %i that becomes another is a change', async (size) => {
  const digits = await Promise.all(
    [...'0123456789'].map((digit) => drawn(`<text x="20" y="40" font-size="${size}">${digit}</text>`)),
  );
  for (const before of digits)
    for (const after of digits) expect(change(before, after) === undefined).toBe(before === after);
});

test.for([
  ['a bar', '<rect x="31" y="26" width="1" height="18"/>'],
  ['a smoothed bar', '<rect x="31.4" y="26" width="1.5" height="18"/>'],
  ['an underline', '<rect x="20" y="42" width="9" height="2"/>'],
  [
    'a block on a letter',
    '<rect x="20" y="26" width="9" height="18"/><text x="20" y="40" font-size="14" fill="#eee">e</text>',
  ],
])('%s is a caret', async ([, caret]) => {
  const letter = '<text x="20" y="40" font-size="14">e</text>';
  expect(change(await drawn(letter), await drawn(letter + caret))).toBeUndefined();
});
