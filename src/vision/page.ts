import { allFinished } from '../base/async.ts';
import { DaError, messageOf } from '../base/errors.ts';
import type { Frame } from '../base/frame.ts';
import { bottom, centerOf, contains, type Point, type Rect, right } from '../base/geometry.ts';
import { type Detection, type Run, touches } from './detect/runs.ts';
import { type Element, elementsOf } from './elements.ts';
import { type Content, placeOf, runOf } from './forms/content.ts';
import type { ReadField } from './forms/field-element.ts';
import { type DrawnField, FieldCache, findFields } from './forms/fields.ts';
import { OutlineFinder } from './forms/outlines.ts';
import { type Band, type Gray, sharedGray, updateGray } from './gray.ts';
import { usedLanguages } from './languages/evidence.ts';
import type { LineReader, ReadOrder } from './languages/line-reader.ts';
import { adviceFor, type WorkerPool } from './ocr/pool.ts';
import type { Language } from './ocr/recogniser.ts';
import { type Transcript, textOf } from './ocr/transcript.ts';
import { findPhrases, type Line } from './phrases.ts';

/** On a taller screen, recognition starts on one piece while the next is being detected. */
const MAX_BAND_HEIGHT = 560;
/** A change can add an accent to a line, or join it to the next. */
const CHANGE_MARGIN = 6;
/** Changes closer than this are cheaper to look at together. */
const NEARBY_ROWS = 150;
const MIN_UNLABELLED_CONFIDENCE = 0.4;
const MIN_VALUE_CONFIDENCE = 0.84;
/** Two ways of finding one text differ by this many pixels at its edges. */
const SAME_EDGE = 1;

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
  const count = Math.ceil((bottom - top) / MAX_BAND_HEIGHT);
  const edge = (index: number): number => top + Math.round(((bottom - top) * index) / count);
  return Array.from({ length: count }, (_, index) => ({ top: edge(index), bottom: edge(index + 1) }));
}

/** One area of the screen as last seen. A new frame costs only what has changed in it. */
export class Page {
  readonly area: Rect;
  readonly #gray: Gray;
  readonly #pool: WorkerPool;
  readonly #reader: LineReader;
  readonly #outlineFinder: OutlineFinder;
  readonly #fieldCache = new FieldCache();
  #changed: Band[];
  #english: Line[] = [];
  #large: Run[] = [];
  #outlines: Rect[] = [];
  // What follows is derived from the above, and is out of date while `#isStale`.
  #isStale = false;
  #languages: readonly Language[] = [];
  #hinted = new Set<string>();
  #lines: Line[] = [];
  #fields: ReadField[] = [];
  #elements: Element[] = [];

  constructor(area: Rect, pool: WorkerPool, reader: LineReader) {
    this.area = area;
    this.#gray = sharedGray(area);
    this.#outlineFinder = new OutlineFinder(this.#gray);
    this.#pool = pool;
    this.#reader = reader;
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
    const { hinted = [] } = order;
    if (this.#changed.length > 0) await this.#readChanges(order);
    this.#isStale ||= hinted.some((name) => !this.#hinted.has(name));
    if (!this.#isStale) return;
    const { lines, languages } = await this.#reader.readAll(
      this.#gray,
      this.#english,
      usedLanguages(this.#lines),
      order,
    );
    this.#lines = lines;
    this.#languages = languages;
    await this.#interpret(order);
    for (const name of hinted) this.#hinted.add(name);
  }

  async readCarefully(lines: readonly Line[], order: ReadOrder): Promise<void> {
    if (lines.length === 0) return;
    const runs = lines.map(({ run }) => run);
    const careful = await this.#reader.readCarefully(this.#gray, runs, this.#languages, order);
    this.#isStale = true;
    this.#lines = this.#lines.map((line) => careful[runs.indexOf(line.run)] ?? line);
    // The cache now has the careful readings.
    const english = await this.#reader.readEnglish(this.#gray, runs, order);
    this.#english = this.#english.map((line) => english.find(({ run }) => run === line.run) ?? line);
    await this.#interpret(order);
  }

  /** The readings of the field at a place on the screen, at several sizes. Undefined if no field is there. */
  async readField(point: Point, order: ReadOrder): Promise<string[] | undefined> {
    const textThere = (): string[] =>
      this.#elements.filter(({ field }) => field && contains(field.frame, point)).map(({ text }) => text);
    const inPage = { x: point.x - this.area.x, y: point.y - this.area.y };
    const field = this.#fields.find(({ frame }) => contains(frame, inPage));
    if (!field) return undefined;
    const quick = textThere();
    if (field.type === 'multiline') {
      await this.readCarefully(
        this.#lines.filter(({ run, transcript }) => transcript && contains(field.frame, centerOf(run.box))),
        order,
      );
      return [...new Set([...textThere(), ...quick])];
    }
    if (!field.content || !field.run) return quick;
    const [{ transcript }] = await this.#reader.readCarefully(
      field.content.picture,
      [field.run],
      this.#languages,
      order,
    );
    return [...new Set([transcript?.words ?? [], ...(transcript?.alternatives ?? [])].map(textOf))];
  }

  async #readChanges(order: ReadOrder): Promise<void> {
    const bands = affectedBands(this.#changed, this.area.height).flatMap(inPieces);
    let large: Promise<Line[]> | undefined;
    const readLarge = (): void => {
      large ??= this.#detect(undefined, order).then(({ runs }) => this.#reader.readEnglish(this.#gray, runs, order));
      large.catch(() => undefined);
    };
    const isChanged = (run: Run): boolean => bands.some((band) => touches(run, band));
    if (this.#large.some(isChanged)) readLarge();
    const reading = bands.map(async (band, index) => {
      const { runs, hasLargeShapes } = await this.#detect(band, order);
      if (hasLargeShapes) readLarge();
      // A run across the border of two bands is the first one's.
      const own = runs.filter((run) => index === 0 || !touches(run, bands[index - 1]));
      return this.#reader.readEnglish(this.#gray, own, order);
    });
    // The workers are busy meanwhile.
    this.#fieldCache.forget(this.#changed);
    this.#outlines = this.#outlineFinder.find(this.#changed);
    const fresh = await allFinished(reading).finally(() => large);
    const kept = this.#english.filter(({ run }) => (this.#large.includes(run) ? !large : !isChanged(run)));
    const headings = await large;
    this.#english = [...kept, ...fresh.flat(), ...(headings ?? [])];
    this.#large = headings?.map(({ run }) => run) ?? this.#large;
    this.#changed = [];
    this.#hinted.clear();
    this.#isStale = true;
  }

  async #interpret(order: ReadOrder): Promise<void> {
    const { phrases, pictures } = findPhrases(this.#gray, this.#lines);
    const outlines = this.#outlines;
    const read = await allFinished(
      findFields(this.#gray, outlines, phrases, this.#fieldCache).map((field) => this.#readValue(field, order)),
    );
    // A shape in a photograph may look like a field, but has neither a label nor a value that can be read.
    const fields = read.filter(
      ({ label, transcript }) => label || !transcript || transcript.confidence > MIN_UNLABELLED_CONFIDENCE,
    );
    this.#fields = fields;
    this.#elements = elementsOf(this.#gray, { phrases, pictures, outlines, fields }, this.area);
    this.#isStale = false;
  }

  /** Agents copy a field's value, so an unsure one gets a careful look at once. */
  async #readValue(field: DrawnField, order: ReadOrder): Promise<ReadField> {
    if (!field.content || !field.text || field.masks) return field;
    const { picture } = field.content;
    const run = runOf(field.content, field.text);
    const known = this.#sureReadingOf(field.content, run);
    if (known) return { ...field, run, transcript: known };
    const english = await this.#reader.readEnglish(picture, [run], order);
    const [quick] = await this.#reader.readIn(picture, english, this.#languages, order);
    const isSure = Number(quick.transcript?.confidence) >= MIN_VALUE_CONFIDENCE;
    const [{ transcript }] = isSure
      ? [quick]
      : await this.#reader.readCarefully(picture, [run], this.#languages, order);
    return { ...field, run, transcript };
  }

  /** A field's text has mostly been read already as a line. That reading holds if the line is just that text. */
  #sureReadingOf(content: Content, run: Run): Transcript | undefined {
    const text = placeOf(content, run.box);
    const isSame = ({ run: { box } }: Line): boolean =>
      [box.x - text.x, box.y - text.y, right(box) - right(text), bottom(box) - bottom(text)].every(
        (difference) => Math.abs(difference) <= SAME_EDGE,
      );
    const transcript = content.hasCaret ? undefined : this.#lines.find(isSame)?.transcript;
    return Number(transcript?.confidence) >= MIN_VALUE_CONFIDENCE ? transcript : undefined;
  }

  #detect(band: Band | undefined, order: ReadOrder): Promise<Detection> {
    return this.#pool.run({ kind: 'detect', gray: this.#gray, band }, order).catch((error: unknown) => {
      order.signal.throwIfAborted();
      throw new DaError('OCR_FAILED', `looking for text failed (${messageOf(error)})`, adviceFor(error));
    });
  }
}
