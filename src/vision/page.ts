import { allFinished } from '../base/async.ts';
import { DaError, messageOf } from '../base/errors.ts';
import type { Frame } from '../base/frame.ts';
import type { Rect } from '../base/geometry.ts';
import { type Detection, type Run, touches } from './detect/runs.ts';
import { type Element, elementsOf } from './elements.ts';
import { type Band, type Gray, sharedGray, updateGray } from './gray.ts';
import type { WorkerPool } from './ocr/pool.ts';
import type { ReadOrder, Transcriber } from './ocr/transcriber.ts';
import type { Line } from './phrases.ts';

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
  #elements: Element[] | undefined;

  constructor(area: Rect, pool: WorkerPool, transcriber: Transcriber) {
    this.area = area;
    this.#gray = sharedGray(area);
    this.#pool = pool;
    this.#transcriber = transcriber;
    this.#changed = [{ top: 0, bottom: area.height }];
  }

  /** In reading order, placed on the screen. */
  get elements(): readonly Element[] {
    this.#elements ??= elementsOf(this.#gray, this.#lines, this.area);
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
    if (this.#changed.length === 0) return;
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
    const fresh = await allFinished(reading).finally(() => large);
    const kept = this.#lines.filter(({ run }) => (this.#large.includes(run) ? !large : !isChanged(run)));
    const headings = await large;
    this.#lines = [...kept, ...fresh.flat(), ...(headings ?? [])];
    this.#large = headings?.map(({ run }) => run) ?? this.#large;
    this.#changed = [];
    this.#elements = undefined;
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
    this.#elements = undefined;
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
