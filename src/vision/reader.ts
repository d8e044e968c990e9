import { LRUCache } from 'lru-cache';
import type { ReadAsset } from '../base/assets.ts';
import { allFinished, pause, Serial } from '../base/async.ts';
import type { Frame } from '../base/frame.ts';
import { centerOf, describeRect, type Rect } from '../base/geometry.ts';
import type { Log } from '../base/log.ts';
import type { Element } from './elements.ts';
import { packForLocale, packsForText } from './languages/catalogue.ts';
import { LineReader, type ReadOrder } from './languages/line-reader.ts';
import { doubtfulLines } from './match/doubts.ts';
import { parseQuery, type Query } from './match/query.ts';
import { findMatches } from './match/search.ts';
import { type PackSource, Packs } from './ocr/languages.ts';
import { WorkerPool } from './ocr/pool.ts';
import { Transcriber } from './ocr/transcriber.ts';
import { Page } from './page.ts';
import { PRACTICE_TEXT, practiceFrame } from './practice.ts';

/** The rounds of practice that share each empty cache. The first of them recognises text, and the rest only detect it. */
const PRACTICE_ROUNDS = [4, 1, 1];
const IDLE_MS = 120_000;
/** In pixels: three 4K screens. */
const MAX_PAGE_AREA = 25_000_000;
const MAX_PAGES = 8;

export interface ReaderOptions {
  readonly readAsset: ReadAsset;
  readonly packs: PackSource;
  /** The `tesseract` program, if it is to be used in place of the built-in engine. */
  readonly program?: string;
  /** The languages to read where a request names none. */
  readonly lang?: string;
  /** The user's, such as `de_DE`. Its language is expected on the screen. */
  readonly locale?: string;
  readonly log: Log;
}

export interface ReadRequest {
  readonly areas: readonly Rect[];
  /** Called when the request has its turn, so that it sees the screen as it is then. */
  readonly capture: (area: Rect, use: (frame: Frame) => void) => Promise<void>;
  /** Tesseract's codes. Without them, the languages are found from the screen. */
  readonly lang?: string;
  /** Text that is looked for or was just typed. It helps to choose the language packs, never a reading. */
  readonly hint?: string;
  readonly signal: AbortSignal;
  /** Keeps to one worker. */
  readonly isBackground?: boolean;
}

export interface Reading {
  elements(): Element[];
  /** Looks again at the runs that might say this: close readings only or, if `widely`, every doubtful one that fits. */
  lookCloserFor(query: Query, widely: boolean): Promise<void>;
  /** Reads a field again at several sizes. Gives the distinct readings that are about as likely, the likeliest first. */
  readField(element: Element): Promise<string[]>;
}

/** Turns pixels into elements. Requests take turns, since the workers share each page's pixels. */
export class ScreenReader {
  readonly #packs: Packs;
  readonly #lang: string | undefined;
  readonly #pool: WorkerPool;
  readonly #lineReader: LineReader;
  readonly #turns = new Serial();
  readonly #pages = new LRUCache<string, Page>({
    max: MAX_PAGES,
    maxSize: MAX_PAGE_AREA,
    sizeCalculation: ({ area }) => Math.min(area.width * area.height, MAX_PAGE_AREA),
  });
  readonly #readAsset: ReadAsset;
  readonly #log: Log;
  #practice: AbortController | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor({ readAsset, packs, program, lang, locale = '', log }: ReaderOptions) {
    this.#packs = new Packs(readAsset, packs);
    this.#lang = lang;
    this.#readAsset = readAsset;
    this.#log = log;
    this.#pool = new WorkerPool(readAsset);
    this.#lineReader = new LineReader(new Transcriber(this.#pool, program, log), this.#packs, packForLocale(locale));
  }

  async read<T>(request: ReadRequest, use: (reading: Reading) => T | Promise<T>): Promise<T> {
    const { signal, isBackground = false } = request;
    const lang = request.lang ?? this.#lang;
    const named = lang === undefined ? undefined : await this.#packs.named(lang);
    const hinted = named ? [] : packsForText(request.hint ?? '');
    this.#practice?.abort();
    return this.#turns.run(async () => {
      signal.throwIfAborted();
      clearTimeout(this.#idleTimer);
      try {
        return await use(await this.#readPages(request, { named, hinted, signal, isBackground }));
      } finally {
        if (!this.#practice) this.#practise();
        this.#idleTimer = setTimeout(() => this.#turns.run(() => this.close()), IDLE_MS).unref();
      }
    });
  }

  /** Frees the workers and the pixels. */
  close(): Promise<void> {
    this.#practice?.abort();
    this.#practice = undefined;
    this.#pages.clear();
    this.#packs.release();
    return this.#pool.release();
  }

  /** Cold code is half as fast, so new workers read a sample while they are idle. */
  #practise(): void {
    this.#practice = new AbortController();
    const order = { named: [], signal: this.#practice.signal, isBackground: false };
    const warmUp = async (): Promise<void> => {
      // Lets the caller's answer be sent before the workers get busy.
      await pause(1, order.signal);
      const frame = practiceFrame(this.#readAsset('practice.gray'));
      const query = parseQuery(PRACTICE_TEXT);
      for (const rounds of PRACTICE_ROUNDS) {
        const lineReader = new LineReader(new Transcriber(this.#pool, undefined, this.#log), this.#packs);
        for (let round = 0; round < rounds; round++) {
          const page = new Page(frame.area, this.#pool, lineReader);
          page.show(frame);
          await page.read(order);
          findMatches(page.elements, query);
          doubtfulLines(page.lines, query, true);
        }
      }
    };
    warmUp().catch(() => undefined);
  }

  async #readPages({ areas, capture }: ReadRequest, order: ReadOrder): Promise<Reading> {
    const pages: Page[] = [];
    for (const area of areas) {
      const key = `${describeRect(area)} ${order.named?.map(({ name }) => name)}`;
      const page = this.#pages.get(key) ?? new Page(area, this.#pool, this.#lineReader);
      this.#pages.set(key, page);
      await capture(area, (frame) => page.show(frame));
      pages.push(page);
    }
    await allFinished(pages.map((page) => page.read(order)));
    return {
      elements: () => pages.flatMap((page) => page.elements),
      async readField({ box, text }) {
        const readings = await allFinished(pages.map((page) => page.readField(centerOf(box), order)));
        return readings.find(Boolean) ?? [text];
      },
      async lookCloserFor(query, widely) {
        await allFinished(pages.map((page) => page.readCarefully(doubtfulLines(page.lines, query, widely), order)));
      },
    };
  }
}
