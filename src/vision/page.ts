import { allFinished } from '../base/async.ts';
import { DaError, messageOf } from '../base/errors.ts';
import type { Frame } from '../base/frame.ts';
import { centerOf, contains, type Point, type Rect, sameRect } from '../base/geometry.ts';
import { type Detection, type Run, touches } from './detect/runs.ts';
import { type Element, elementsOf } from './elements.ts';
import { runOf } from './forms/content.ts';
import type { ReadField } from './forms/field-element.ts';
import { findFields } from './forms/fields.ts';
import { OutlineFinder } from './forms/outlines.ts';
import { type Band, type Gray, sharedGray, updateGray } from './gray.ts';
import type { WorkerPool } from './ocr/pool.ts';
import type { ReadOrder, Transcriber } from './ocr/transcriber.ts';
import { textOf } from './ocr/transcript.ts';
import { type Line, sortOut } from './phrases.ts';

/** On a taller screen, recognition starts on one piece while the next is being detected. */
const TALLEST_BAND = 1100;
/** A change can add an accent to a line, or join it to the next. */
const CHANGE_MARGIN = 6;
/** Changes closer than this are cheaper to look at together. */
const NEARBY_ROWS = 150;

function affectedBands(changed: readonly Band[], height: number): Band[] {
  const bands: Band[] = [];
  for (const band of changed.toSorted((a, b) => a.top - b.top)) {
    const top = Math.max(0, band.top - CHANGE_MARGIN);
    const bottom = Math.min(height, band.bottom + CHANGE_MARGIN);
    const last = bands.at(-1);
    if (last && top <= last.bottom + NEARBY_ROWS)
      bands[bands.length - 1] = { top: last.top, bottom: Math.max(last.bottom, bottom) };
    else bands.push({ top, bottom });
  }
  return bands;
}

function inPieces({ top, bottom }: Band): Band[] {
  const count = Math.ceil((bottom - top) / TALLEST_BAND);
  const edge = (index: number): number => top + Math.round(((bottom - top) * index) / count);
  return Array.from({ length: count }, (_, index) => ({ top: edge(index), bottom: edge(index + 1) }));
}

/** One area of the screen as last seen. A new frame costs only what has changed in it. */
export class Page {
  readonly area: Rect;
  readonly #gray: Gray;
  readonly #pool: WorkerPool;
  readonly #transcriber: Transcriber;
  #changed: Band[];
  #lines: Line[] = [];
  #large: Run[] = [];
  readonly #outlineFinder: OutlineFinder;
  #outlines: Rect[] = [];
  #fields: ReadField[] = [];
  #elements: Element[] = [];
  #isStale = false;

  constructor(area: Rect, pool: WorkerPool, transcriber: Transcriber) {
    this.area = area;
    this.#gray = sharedGray(area);
    this.#outlineFinder = new OutlineFinder(this.#gray);
    this.#pool = pool;
    this.#transcriber = transcriber;
    this.#changed = [{ top: 0, bottom: area.height }];
  }

  /** In reading order, placed on the screen. */
  get elements(): readonly Element[] {
    return this.#elements;
  }

  get lines(): readonly Line[] {
    return this.#lines;
  }

  show(frame: Frame): void {
    this.#changed.push(...updateGray(this.#gray, frame));
  }

  /** If it is cancelled, the changes stay noted and what it has read stays cached. */
  async read(order: ReadOrder): Promise<void> {
    if (this.#changed.length > 0) await this.#readChanges(order);
    if (this.#isStale) await this.#interpret(order);
  }

  async #readChanges(order: ReadOrder): Promise<void> {
    const bands = affectedBands(this.#changed, this.area.height).flatMap(inPieces);
    let large: Promise<Line[]> | undefined;
    const readLarge = (): void => {
      large ??= this.#detect(undefined, order).then(({ runs }) => this.#transcribe(runs, order));
      large.catch(() => undefined);
    };
    const isChanged = (run: Run): boolean => bands.some((band) => touches(run, band));
    if (this.#large.some(isChanged)) readLarge();
    const reading = bands.map(async (band, index) => {
      const { runs, hasLargeShapes } = await this.#detect(band, order);
      if (hasLargeShapes) readLarge();
      // A run across the border of two bands is the first one's.
      return this.#transcribe(
        runs.filter((run) => index === 0 || !touches(run, bands[index - 1])),
        order,
      );
    });
    // The workers are busy meanwhile.
    this.#outlines = this.#outlineFinder.find(this.#changed);
    const fresh = await allFinished(reading).finally(() => large);
    const kept = this.#lines.filter(({ run }) => (this.#large.includes(run) ? !large : !isChanged(run)));
    const headings = await large;
    this.#lines = [...kept, ...fresh.flat(), ...(headings ?? [])];
    this.#large = headings?.map(({ run }) => run) ?? this.#large;
    this.#changed = [];
    this.#isStale = true;
  }

  async readCarefully(lines: readonly Line[], order: ReadOrder): Promise<void> {
    if (lines.length === 0) return;
    const transcripts = await this.#transcriber.readCarefully(
      this.#gray,
      lines.map(({ run }) => run),
      order,
    );
    this.#lines = this.#lines.map((line) =>
      lines.includes(line) ? { ...line, transcript: transcripts[lines.indexOf(line)] } : line,
    );
    this.#isStale = true;
    await this.#interpret(order);
  }

  /** The readings of the field at a place on the screen, at several sizes. Undefined if no field is there. */
  async readField(point: Point, order: ReadOrder): Promise<string[] | undefined> {
    const element = this.#elements.find(({ field }) => field && contains(field.frame, point));
    if (!element) return undefined;
    const inPage = { x: point.x - this.area.x, y: point.y - this.area.y };
    const field = this.#fields.find(({ frame }) => contains(frame, inPage));
    if (field?.type === 'multiline') {
      await this.readCarefully(
        this.#lines.filter(({ run, transcript }) => transcript && contains(field.frame, centerOf(run.box))),
        order,
      );
      return [
        element.text,
        ...this.#elements.filter(({ box }) => sameRect(box, element.box)).map(({ text }) => text),
      ].reverse();
    }
    if (!field?.content || !field.run) return [element.text];
    const [{ words, alternatives = [] }] = await this.#transcriber.readCarefully(
      field.content.picture,
      [field.run],
      order,
    );
    return [...new Set([words, ...alternatives].map(textOf))];
  }

  async #interpret(order: ReadOrder): Promise<void> {
    const { phrases, pictures } = sortOut(this.#gray, this.#lines);
    const outlines = this.#outlines;
    const fields = await allFinished(
      findFields(this.#gray, outlines, phrases).map(async (field): Promise<ReadField> => {
        if (!field.content || !field.text || field.masks) return field;
        const run = runOf(field.content, field.text);
        const [transcript] = await this.#transcriber.read(field.content.picture, [run], order);
        return { ...field, run, transcript };
      }),
    );
    this.#fields = fields;
    this.#elements = elementsOf(this.#gray, { phrases, pictures, outlines, fields }, this.area);
    this.#isStale = false;
  }

  #detect(band: Band | undefined, order: ReadOrder): Promise<Detection> {
    return this.#pool.run({ kind: 'detect', gray: this.#gray, band }, order).catch((error: unknown) => {
      order.signal.throwIfAborted();
      throw new DaError(
        'OCR_FAILED',
        `looking for text failed (${messageOf(error)})`,
        'Call again with a smaller region, or use da_screenshot.',
      );
    });
  }

  async #transcribe(runs: readonly Run[], order: ReadOrder): Promise<Line[]> {
    const wanted = runs.filter(({ shape }) => shape === 'text');
    const transcripts = await this.#transcriber.read(this.#gray, wanted, order);
    const others = runs.filter(({ shape }) => shape !== 'text');
    return [
      ...wanted.map((run, index) => ({ run, transcript: transcripts[index] })),
      ...others.map((run) => ({ run, transcript: this.#transcriber.known(run, order) })),
    ];
  }
}
