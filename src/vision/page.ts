import { allFinished } from '../base/async.ts';
import type { Frame } from '../base/frame.ts';
import type { Rect } from '../base/geometry.ts';
import { isInBand, RUN_REACH, type Run } from './detect/runs.ts';
import { type Element, elementsOf } from './elements.ts';
import { type Band, type Gray, sharedGray, updateGray } from './gray.ts';
import type { WorkerPool } from './ocr/pool.ts';
import type { ReadOrder, Transcriber } from './ocr/transcriber.ts';
import type { Line } from './phrases.ts';

/** Shorter bands would spend more on their margins than a second worker saves. */
const SHORTEST_SHARED_BAND = 300;

/** Widens changed rows to all that they can affect, and joins what then overlaps. */
function affectedBands(changed: readonly Band[], height: number): Band[] {
  const bands: Band[] = [];
  for (const band of changed.toSorted((a, b) => a.top - b.top)) {
    const top = Math.max(0, band.top - RUN_REACH);
    const bottom = Math.min(height, band.bottom + RUN_REACH);
    const last = bands.at(-1);
    if (last && top <= last.bottom + RUN_REACH)
      bands[bands.length - 1] = { top: last.top, bottom: Math.max(last.bottom, bottom) };
    else bands.push({ top, bottom });
  }
  return bands;
}

function shared({ top, bottom }: Band, workers: number): Band[] {
  const count = Math.max(1, Math.min(workers, Math.floor((bottom - top) / SHORTEST_SHARED_BAND)));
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
    const bands = affectedBands(this.#changed, this.area.height).flatMap((band) => shared(band, this.#pool.size));
    const [large, ...fresh] = await allFinished([undefined, ...bands].map((band) => this.#readBand(band, order)));
    const kept = this.#lines.filter((line) => !this.#large.includes(line.run) && !bands.some((band) => isInBand(line.run, band)));
    this.#lines = [...kept, ...fresh.flat(), ...large];
    this.#large = large.map(({ run }) => run);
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

  async #readBand(band: Band | undefined, order: ReadOrder): Promise<Line[]> {
    const runs = await this.#pool.run({ kind: 'detect', gray: this.#gray, band }, order);
    const wanted = runs.filter(({ shape }) => shape === 'text');
    const transcripts = await this.#transcriber.read(this.#gray, wanted, order);
    const others = runs.filter(({ shape }) => shape !== 'text');
    return [
      ...wanted.map((run, index) => ({ run, transcript: transcripts[index] })),
      ...others.map((run) => ({ run, transcript: this.#transcriber.known(run, order) })),
    ];
  }
}
