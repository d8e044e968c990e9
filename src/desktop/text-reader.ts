import { pause } from '../base/async.ts';
import type { Frame } from '../base/frame.ts';
import { centerOf, describeRect, type Rect } from '../base/geometry.ts';
import type { Element as OcrElement } from '../vision/elements.ts';
import type { Query } from '../vision/match/query.ts';
import { findMatches } from '../vision/match/search.ts';
import type { Reading, ReadRequest, ScreenReader } from '../vision/reader.ts';
import type { Desktop } from './desktop.ts';
import { type Scope, sightOf } from './scope.ts';
import { waitUntil } from './waiting.ts';
import { Stack } from './windows/stack.ts';

/** Programs draw their answer to an action within this time. */
const READ_AHEAD_MS = 1500;
const READ_AHEAD_DELAY_MS = 60;

export interface TextRequest {
  readonly signal: AbortSignal;
  readonly lang?: string;
  /** Texts that are searched for. Doubtful readings that could be one of them get a closer look. */
  readonly queries?: readonly Query[];
  /** The windows as they are now, where the caller has listed them already. */
  readonly stack?: Stack;
  /** Gets the pixels that are read. They are valid only during the call. */
  readonly onFrame?: (frame: Frame) => void;
}

export interface ReadText {
  readonly elements: OcrElement[];
  /** Says why some text was left out, if any was. */
  readonly note?: string;
}

/** Mirrored displays are read once. */
function areasOf({ area, layout }: Scope): Rect[] {
  const areas = area ? [area] : layout.displays.map((display) => display.area);
  return [...new Map(areas.map((one) => [describeRect(one), one])).values()];
}

/** Reads what the desktop shows, by OCR. The recogniser loads on first use. */
export class TextReader {
  readonly #desktop: Desktop;
  readonly #loadReader: () => Promise<ScreenReader>;
  #reader: Promise<ScreenReader> | undefined;
  /** The last scope and language that were read. The next look is likely to be at the same. */
  #last: { readonly scope: Scope; readonly lang: string | undefined } | undefined;
  #readingAhead: AbortController | undefined;

  constructor(desktop: Desktop, loadReader: () => Promise<ScreenReader>) {
    this.#desktop = desktop;
    this.#loadReader = loadReader;
  }

  /** The texts, controls and icons of a scope, less those of windows that are not part of it. */
  async read(scope: Scope, { signal, lang, queries = [], stack, onFrame }: TextRequest): Promise<ReadText> {
    this.stopReadingAhead();
    const sight = sightOf(scope, stack ?? (await Stack.of(this.#desktop)));
    const hint = queries.map(({ text }) => text).join(' ') || undefined;
    const all = await this.#capture(scope, { lang, signal, hint }, onFrame, async (reading) => {
      for (const query of queries) {
        const isMissing = !findMatches(reading.elements(), query).some(({ center }) => sight.includes(center));
        await reading.lookCloserFor(query, isMissing);
      }
      return reading.elements();
    });
    this.#last = { scope, lang };
    const elements = all.filter(({ box }) => sight.includes(centerOf(box)));
    return { elements, note: elements.length < all.length ? sight.note : undefined };
  }

  /** Reads one field of the scope closely, and gives the ways in which it can be read, the likeliest first. */
  readField(scope: Scope, field: OcrElement, signal: AbortSignal, hint?: string): Promise<string[]> {
    return this.#capture(scope, { signal, hint }, undefined, (reading) => reading.readField(field));
  }

  /** All that these very pixels show, whichever window it is in. */
  async readFrame(frame: Frame, signal: AbortSignal): Promise<OcrElement[]> {
    this.stopReadingAhead();
    const capture: ReadRequest['capture'] = async (_, show) => show(frame);
    return (await this.#loaded()).read({ areas: [frame.area], capture, signal }, (reading) => reading.elements());
  }

  /** After an action, reads what it changes, so that the next look is ready. It does so only once OCR has been used. */
  readAhead(): void {
    this.stopReadingAhead();
    if (!this.#last) return;
    this.#readingAhead = new AbortController();
    // Whatever goes wrong here will show in the next call that needs it.
    this.#followChanges(this.#last.scope, this.#last.lang, this.#readingAhead.signal).catch(() => undefined);
  }

  stopReadingAhead(): void {
    this.#readingAhead?.abort();
  }

  async close(): Promise<void> {
    this.stopReadingAhead();
    await (await this.#reader)?.close();
  }

  #loaded(): Promise<ScreenReader> {
    this.#reader ??= this.#loadReader().catch((error: unknown) => {
      this.#reader = undefined;
      throw error;
    });
    return this.#reader;
  }

  async #followChanges(last: Scope, lang: string | undefined, signal: AbortSignal): Promise<void> {
    await pause(READ_AHEAD_DELAY_MS, signal);
    const screen = await this.#desktop.need('screen');
    const wait = { timeoutMs: READ_AHEAD_MS, intervalMs: READ_AHEAD_MS / 3, signal, watch: screen.watch?.bind(screen) };
    await waitUntil(wait, async () => {
      const layout = await this.#desktop.layout();
      const front = last.window && (await Stack.of(this.#desktop)).front;
      const scope = { layout, area: front ? layout.clip(front.area, 'the front window') : undefined };
      return this.#capture(scope, { lang, signal, isBackground: true }, undefined, () => undefined);
    });
  }

  async #capture<T>(
    scope: Scope,
    request: Omit<ReadRequest, 'areas' | 'capture'>,
    onFrame: TextRequest['onFrame'],
    use: (reading: Reading) => T | Promise<T>,
  ): Promise<T> {
    const capture: ReadRequest['capture'] = (area, show) =>
      this.#desktop.withFrame(scope.layout, area, (frame) => {
        onFrame?.(frame);
        show(frame);
      });
    return (await this.#loaded()).read({ ...request, areas: areasOf(scope), capture }, use);
  }
}
