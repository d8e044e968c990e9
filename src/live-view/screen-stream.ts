import { abortable, pause, within } from '../base/async.ts';
import { DaError, messageOf } from '../base/errors.ts';
import { blackFrame, copyArea, cropFrame, type Frame } from '../base/frame.ts';
import { changedAreas } from '../base/frame-changes.ts';
import { intersection, type Rect, sameRect, union } from '../base/geometry.ts';
import type { Secrets } from '../base/secrets.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { Engine } from '../desktop/engine.ts';
import { encodeWithinBudget } from '../vision/encoding.ts';
import { type Picture, toPicture } from '../vision/picture.ts';
import { MIN_REST_MS, Pacing } from './pacing.ts';
import { PICTURE_HEADER_BYTES, type ServerMessage } from './protocol.ts';

/** Reports of changes can miss some, so the whole screen is compared now and then. */
const FULL_CAPTURE_MS = 1000;
const FULL_CAPTURE_WITHOUT_REPORTS_MS = 200;
const RETRY_MS = 1000;
/** Changes with fewer unchanged rows between them go into one picture. */
const MIN_GAP_ROWS = 48;

export interface Page {
  /** While the page has control the agent is paused, so the stream may use all the time that it needs. */
  readonly hasControl: boolean;
  send(message: ServerMessage | Buffer): void;
  /** Settles once the page has drawn the update that was last sent. */
  shown(): Promise<void>;
}

async function pack(area: Rect, picture: Picture): Promise<Buffer> {
  const header = Buffer.alloc(PICTURE_HEADER_BYTES);
  header.writeUInt16BE(area.x, 0);
  header.writeUInt16BE(area.y, 2);
  return Buffer.concat([header, (await encodeWithinBudget(picture, area)).data]);
}

/** A part that holds the area. A wide one is whole rows of the frame, since those need no copy. */
function partAround(frame: Frame, area: Rect): Frame {
  const { x, y, width } = frame.area;
  if (2 * area.width >= width) {
    const start = (area.y - y) * width;
    return { area: { ...area, x, width }, pixels: frame.pixels.subarray(start, start + area.height * width) };
  }
  return cropFrame(frame, area);
}

/** Sends one page what has changed on the screen, no faster than that page draws it. */
export class ScreenStream {
  readonly #desktop: Desktop;
  readonly #page: Page;
  readonly #secrets: Secrets | undefined;
  /** What the page shows. */
  #shown: Frame | undefined;

  /** Given `secrets`, it covers the fields into which they were typed. */
  constructor(desktop: Desktop, page: Page, secrets?: Secrets) {
    this.#secrets = secrets;
    this.#desktop = desktop;
    this.#page = page;
  }

  /** Runs until the signal aborts, and follows the desktop when it is replaced. */
  async run(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        await this.#follow(await this.#desktop.engine(), signal);
      } catch (error) {
        this.#shown = undefined;
        const reason = error instanceof DaError ? error.reason : messageOf(error);
        this.#page.send({ type: 'problem', message: `The desktop cannot be shown: ${reason}.` });
        await pause(RETRY_MS, signal).catch(() => undefined);
      }
    }
  }

  async #follow(engine: Engine, signal: AbortSignal): Promise<void> {
    let dirty: Rect | undefined;
    let changed = Promise.withResolvers<void>();
    const stopWatching = engine.screen.watch?.((area) => {
      dirty = dirty ? union([dirty, area]) : area;
      changed.resolve();
    });
    const pacing = new Pacing();
    let nextFullCapture = 0;
    try {
      while (engine.isAlive()) {
        signal.throwIfAborted();
        const began = performance.now();
        const area = began < nextFullCapture ? dirty : undefined;
        if (!area) nextFullCapture = began + (stopWatching ? FULL_CAPTURE_MS : FULL_CAPTURE_WITHOUT_REPORTS_MS);
        dirty = undefined;
        changed = Promise.withResolvers();
        const isSent = await this.#update(area);
        const rest = pause(this.#page.hasControl ? MIN_REST_MS : pacing.restAfter(began, performance.now()), signal);
        await Promise.all([rest, isSent && abortable(this.#page.shown(), signal)]);
        // A page that has closed must give up its place at once, or one that is reloaded a few times is refused.
        await abortable(within(Math.max(0, nextFullCapture - performance.now()), changed.promise), signal);
      }
    } finally {
      stopWatching?.();
    }
  }

  /** Sends what has changed in an area, or anywhere. False if nothing has. */
  async #update(hint: Rect | undefined): Promise<boolean> {
    const layout = await this.#desktop.layout();
    const screen = layout.primary.area;
    const old = this.#shown && sameRect(this.#shown.area, screen) ? this.#shown : undefined;
    const area = old && hint ? intersection(hint, screen) : screen;
    if (!area) return false;
    const shown = old ?? blackFrame(screen);
    const encoding = await this.#desktop.withFrame(layout, area, async (frame) => {
      await this.#coverSecrets(frame);
      return (old ? changedAreas(old, frame, MIN_GAP_ROWS) : [screen]).map((changed) => {
        copyArea(frame, shown, changed);
        const part = partAround(frame, changed);
        return pack(part.area, toPicture(part));
      });
    });
    this.#shown = shown;
    if (encoding.length === 0) return false;
    const pictures = await Promise.all(encoding);
    if (!old) this.#page.send({ type: 'size', size: { width: screen.width, height: screen.height } });
    for (const picture of pictures) this.#page.send(picture);
    this.#page.send({ type: 'updated' });
    return true;
  }

  async #coverSecrets(frame: Frame): Promise<void> {
    const secrets = this.#secrets;
    if (!secrets?.typedFields.length) return;
    const windows = (await (await this.#desktop.engine()).windows?.list()) ?? [];
    for (const { box } of windows.flatMap((window) => secrets.typedFieldsIn(window))) {
      const area = intersection(box, frame.area);
      if (area) copyArea(blackFrame(area), frame, area);
    }
  }
}
