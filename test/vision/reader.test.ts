// The reader with real workers. Only the capture is replaced, by pictures.
import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import sharp from 'sharp';
import { expect, onTestFinished, test, vi } from 'vitest';
import { passagesOf } from '../../src/vision/match/passages.ts';
import { decodePicture, toFrame } from '../../src/vision/picture.ts';
import { ScreenReader } from '../../src/vision/reader.ts';
import { textAt } from '../desktops/fixtures.ts';
import { drawing, startReader as startPictureReader } from './pictures.ts';

const AREA = { x: 0, y: 0, width: 800, height: 900 };
const LINES = ['First quarter results', 'Second thoughts', 'Third time lucky', 'Fourth of July'];
const listing = (lines, top) => lines.map((line, row) => textAt(40, top + 200 * row, line)).join('');

function startReader() {
  const posted = vi.spyOn(Worker.prototype, 'postMessage');
  const reader = new ScreenReader({
    readAsset: (name) => readFileSync(`dist/package/assets/${name}`),
    packs: {},
    log: () => undefined,
  });
  onTestFinished(() => reader.close().finally(() => posted.mockRestore()));
  async function read(shapes, signal = new AbortController().signal) {
    const svg = `<svg width="800" height="900" font-family="DejaVu Sans" font-size="15"><rect width="100%" height="100%" fill="#fff"/>${shapes}</svg>`;
    const frame = toFrame(await decodePicture(await sharp(Buffer.from(svg)).png().toBuffer()), AREA);
    posted.mockClear();
    const texts = await reader.read({ areas: [AREA], capture: async (_, show) => show(frame), signal }, (reading) =>
      reading.elements().map(({ text }) => text),
    );
    const jobs = posted.mock.calls.map(([job]) => job).filter(({ gray }) => gray.width === AREA.width);
    return {
      texts,
      detectedRows: jobs.reduce((sum, { band }) => sum + (band ? band.bottom - band.top : 0), 0),
      recognised: jobs.flatMap(({ runs = [] }) => runs).length,
    };
  }
  return { read, posted };
}

test('reads only what changed, and takes moved text from the cache', async () => {
  const { read } = startReader();
  expect(await read(listing(LINES, 50))).toEqual({ texts: LINES, detectedRows: 900, recognised: 4 });
  expect(await read(listing(LINES, 50))).toEqual({ texts: LINES, detectedRows: 0, recognised: 0 });
  const edited = LINES.with(2, 'Third edition');
  expect(await read(listing(edited, 50))).toEqual({
    texts: edited,
    detectedRows: expect.toSatisfy((rows) => rows < 40),
    recognised: 1,
  });
  expect(await read(listing(edited, 137))).toMatchObject({ texts: edited, recognised: 0 });
  expect((await read(listing(edited.slice(0, 1), 137))).texts).toEqual([LINES[0]]);
});

test('a line that has not changed keeps its readings, so that no search folds it again', async () => {
  const { read } = startPictureReader();
  const lookAt = async (last) => read(await drawing(textAt(40, 40, LINES[0]) + textAt(40, 340, last)));
  const [before, after] = [await lookAt('Sending'), await lookAt('Delivered')];
  expect(after.map(({ text }) => text)).toEqual([LINES[0], 'Delivered']);
  expect(passagesOf(after[0])).toBe(passagesOf(before[0]));
});

test('a cancelled read loses no change', async () => {
  const { read, posted } = startReader();
  await read(listing(LINES.slice(0, 1), 50));
  const cancel = new AbortController();
  const reading = read(listing(LINES, 50), cancel.signal);
  posted.mockImplementationOnce(function (job) {
    cancel.abort();
    return this.postMessage(job);
  });
  await expect(reading).rejects.toThrow();
  expect((await read(listing(LINES, 50))).texts).toEqual(LINES);
});

test('a worker that dies in a job is replaced', async () => {
  const { read, posted } = startReader();
  posted.mockImplementationOnce(function () {
    this.terminate();
  });
  expect((await read(listing(LINES, 50))).texts).toEqual(LINES);
  posted.mockImplementation(function () {
    this.terminate();
  });
  await expect(read(listing(LINES, 90))).rejects.toThrow(/^OCR_FAILED/);
  posted.mockReset();
  expect((await read(listing(LINES, 90))).texts).toEqual(LINES);
});
