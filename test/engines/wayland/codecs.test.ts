import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { intersection } from '../../../src/base/geometry.ts';
import { Arrangement } from '../../../src/engines/wayland/arrangement.ts';
import { decode, encode, split } from '../../../src/engines/wayland/client/wire.ts';
import { drawImage, XBGR, XRGB } from '../../../src/engines/wayland/image.ts';
import { runsOf } from '../../../src/engines/wayland/paste.ts';
import { choice, id, object, propertiesOf } from '../../../src/engines/wayland/portal/pod.ts';

const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1 });
const word = fc.integer({ min: 0, max: 2 ** 32 - 1 });

test('messages survive the wire, wherever the stream is cut', async () => {
  const kinds = {
    i: fc.integer(),
    u: word,
    f: fc.integer().map((value) => value / 256),
    s: fc.string({ unit: 'grapheme' }),
    a: fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    h: fc.nat(),
  };
  const argument = fc.oneof(...Object.entries(kinds).map(([kind, values]) => fc.tuple(fc.constant(kind), values)));
  await holds(fc.array(fc.tuple(word, fc.nat(99), fc.array(argument))), fc.nat(300), (messages, cut) => {
    const sent = messages.map(([target, opcode, list]) => [
      target,
      opcode,
      list.map(([kind]) => kind).join(''),
      list.map(([, value]) => value),
    ]);
    const encoded = sent.map((message) => encode(...message));
    const [bytes, fds] = [Buffer.concat(encoded.map((one) => one.bytes)), encoded.flatMap((one) => one.fds)];
    const first = split(bytes.subarray(0, cut));
    const received = [...first.messages, ...split(Buffer.concat([first.rest, bytes.subarray(cut)])).messages];
    expect(
      received.map((one, at) => [one.object, one.opcode, sent[at][2], decode(sent[at][2], one.body, fds)]),
    ).toEqual(sent);
  });
});

test("a PipeWire object's properties are read back", async () => {
  await holds(
    fc.uniqueArray(fc.tuple(word, fc.array(word, { minLength: 1 })), { selector: ([key]) => key }),
    (properties) => {
      const pods = properties.map(([key, values]) => [
        key,
        values.length > 1 ? choice('oneOf', 'id', ...values) : id(values[0]),
      ]);
      expect(propertiesOf(object(1, 2, Object.fromEntries(pods)))).toEqual(new Map(properties));
    },
  );
});

test('runs add up to the text, and only characters with keys are typed', async () => {
  await holds(fc.string({ unit: fc.constantFrom('a', ' ', '\n', '\t', 'é', '😀') }), (text) => {
    const runs = runsOf(text, (character) => character < '\x7f');
    expect(runs.map((run) => run.text).join('')).toBe(text);
    for (const run of runs) expect(run.text).not.toMatch(run.isPasted ? /[\n\t]/ : /é|😀/);
  });
});

test('outputs never overlap in pixels, and each pixel leads back to itself', async () => {
  const cell = fc.record({
    column: fc.nat(2),
    row: fc.nat(2),
    scale: fc.constantFrom(1, 1.25, 1.5, 2),
    shrink: fc.nat(20),
  });
  await holds(
    fc.uniqueArray(cell, { minLength: 1, selector: ({ column, row }) => column * 3 + row }),
    fc.nat(299),
    (cells, inset) => {
      const arrangement = new Arrangement(
        cells.map(({ column, row, scale, shrink }) => {
          const [width, height] = [800 - 4 * shrink, 400 - 4 * shrink];
          const logical = { x: 800 * (column - 1), y: 400 * (row - 1), width, height };
          return { logical, pixels: { width: width * scale, height: height * scale } };
        }),
      );
      for (const placed of arrangement.outputs) {
        expect(arrangement.outputs.filter(({ area }) => intersection(area, placed.area))).toEqual([placed]);
        const pixel = { x: placed.area.x + inset, y: placed.area.y + inset };
        const { output, offset } = arrangement.locate(pixel);
        expect(arrangement.pointToPixels({ x: output.logical.x + offset.x, y: output.logical.y + offset.y })).toEqual(
          pixel,
        );
      }
    },
  );
});

test.for([
  ['swapped colours', XBGR, [0x11, 0x22, 0x33, 0]],
  ['three bytes', { ...XRGB, bytes: 3 }, [0x33, 0x22, 0x11]],
  ['ten bits', { bytes: 4, shifts: [22, 12, 2] }, [0xcc, 0x20, 0x42, 0x04]],
])('an image with %s and its rows bottom up is converted', ([, layout, pixel]) => {
  const bytes = Buffer.alloc(24);
  bytes.set(pixel, 12 + layout.bytes);
  const frame = { area: { x: 5, y: 5, width: 2, height: 2 }, pixels: new Uint32Array(4) };
  drawImage({ bytes, width: 2, height: 2, stride: 12, layout, transform: 0, isBottomUp: true }, frame.area, frame);
  expect([...frame.pixels]).toEqual([0, 0x112233, 0, 0]);
});
