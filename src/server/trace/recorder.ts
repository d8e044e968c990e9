// A trace is a folder: trace.jsonl, the pictures that it names, and timeline.html, which holds them all.
import { execFile } from 'node:child_process';
import { appendFile, mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { abortable, Serial } from '../../base/async.ts';
import { DaError, messageOf } from '../../base/errors.ts';
import type { Frame } from '../../base/frame.ts';
import { VERSION } from '../../base/product.ts';
import { helperEnvironment } from '../../base/secrets.ts';
import { withShownFrame } from '../../desktop/shown-frame.ts';
import { type DisplayScale, displayScaleOf, recordedTarget } from '../../tools/script/recording/recording.ts';
import { type Call, imagesOf, type Services, type ToolResult } from '../../tools/tool.ts';
import type { EncodedImage } from '../../vision/encoding.ts';
import { ENTRIES_FILE, type Entry, isMiss, type Screen, TRACE_FORMAT } from './format.ts';
import { ScreenStore } from './screen-store.ts';
import { Timeline } from './timeline.ts';

const OWNER_ONLY = { mode: 0o600 };
const MAX_STRING_LENGTH = 70_000;
const MAX_PICTURE_BYTES = 200 * 2 ** 20;
/** Pictures that wait to be encoded take 3 bytes a pixel each. */
const MAX_PENDING_PICTURES = 16;
const CAPTURE_TIMEOUT_MS = 10_000;
/** After these, the screen is the person's, or there is none, or it has nothing to do with the failure. */
const CODES_WITHOUT_PICTURE = ['PAUSED', 'NO_DISPLAY', 'INVALID_ARGUMENT', 'DISABLED'];

/** What is known of a call before it runs. */
export interface CallStart {
  readonly time: string;
  readonly began: number;
  readonly screen?: Screen;
}

interface OpenTrace {
  readonly folder: string;
  readonly timeline: Timeline;
}

const startingNow = (): CallStart => ({ time: new Date().toISOString(), began: performance.now() });

async function privateFolder(parent: string, began: string): Promise<string> {
  await mkdir(parent, { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(parent, `${began.slice(0, 19).replaceAll(':', '-')}-`));
  if (process.platform === 'win32') {
    const icacls = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'icacls.exe');
    await promisify(execFile)(icacls, [folder, '/inheritance:r', '/grant:r', `${userInfo().username}:(OI)(CI)F`], {
      windowsHide: true,
      env: helperEnvironment(process.env),
    });
  }
  return folder;
}

const shortened = (_: string, value: unknown): unknown =>
  typeof value === 'string' && value.length > MAX_STRING_LENGTH ? `${value.slice(0, MAX_STRING_LENGTH)}…` : value;

/**
 * Writes calls in the background, in the order in which they end. A trace that cannot be written never fails a call.
 */
export class Recorder {
  readonly #services: Services;
  readonly #isScreenPrivate: () => boolean;
  readonly #writes = new Serial();
  /** The capture after a failure must be over before the next action changes the screen. */
  readonly #captures = new Serial();
  readonly #screens = new ScreenStore((file, image) => this.#save(file, image));
  #trace: OpenTrace | undefined;
  #display: DisplayScale | undefined;
  #lastNumber = 0;
  #pictureBytes = 0;
  #pendingPictures = 0;
  #hasActed = false;

  /** No picture is taken while `isScreenPrivate` says so. */
  constructor(parent: string, services: Services, isScreenPrivate: () => boolean) {
    this.#services = services;
    this.#isScreenPrivate = isScreenPrivate;
    void this.#writes.run(() => this.#open(parent).catch((error) => this.#giveUp(error)));
  }

  /** Notes the start of a call. Before an action, it also captures the screen. */
  async begin({ checked }: Call): Promise<CallStart> {
    this.#hasActed ||= checked?.effect === 'acts' || checked?.effect === 'launches';
    const screen = checked?.effect === 'acts' ? await this.#capture() : undefined;
    return { ...startingNow(), screen };
  }

  end(call: Call, outcome: ToolResult | DaError, { time, began, screen }: CallStart = startingNow()): void {
    const { secrets } = this.#services;
    const isFailed = outcome instanceof DaError;
    const images = isFailed || this.#pictureBytes > MAX_PICTURE_BYTES ? [] : imagesOf(outcome);
    const files = images.map(({ format }, index) => `${call.id}-image-${index + 1}.${format}`);
    for (const [index, file] of files.entries()) this.#save(file, Promise.resolve(images[index]));
    const hasTargets = call.targets.length > 0;
    const entry: Entry = {
      number: call.id,
      parent: call.parent?.id,
      time,
      durationMs: Math.round(10 * (performance.now() - began)) / 10,
      tool: secrets.mask(call.name),
      effect: call.checked?.effect,
      arguments: secrets.mask(call.given ?? {}),
      targets: hasTargets ? secrets.mask(call.targets.map(recordedTarget)) : undefined,
      display: hasTargets ? this.#display : undefined,
      ...(isFailed
        ? { error: { code: outcome.code, message: outcome.message, hasActed: outcome.hasActed } }
        : { result: 'data' in outcome ? outcome.data : outcome.text }),
      screen,
      images: files.length > 0 ? files : undefined,
    };
    this.#lastNumber = Math.max(this.#lastNumber, call.id);
    const isWorthAPicture = isFailed && call.checked && !isMiss(entry) && !CODES_WITHOUT_PICTURE.includes(outcome.code);
    void this.#captures.run(async () =>
      this.#write({ ...entry, screenAfter: isWorthAPicture ? await this.#captureNow() : undefined }),
    );
  }

  /** Adds the screen as the last action left it. */
  async close(): Promise<void> {
    await this.#captures.run(async () => {
      const screen = this.#hasActed ? await this.#captureNow() : undefined;
      if (screen) this.#write({ number: this.#lastNumber + 1, time: new Date().toISOString(), screen });
    });
    await this.#whenOpen(({ timeline }) => timeline.close());
    this.#trace = undefined;
  }

  #capture(): Promise<Screen | undefined> {
    return this.#captures.run(() => this.#captureNow());
  }

  /** Captures now, and encodes later. */
  async #captureNow(): Promise<Screen | undefined> {
    if (this.#pendingPictures >= MAX_PENDING_PICTURES) await this.#writes.run(async () => undefined);
    try {
      const layout = await this.#services.desktop.layout();
      this.#display = displayScaleOf(layout);
      if (this.#pictureBytes > MAX_PICTURE_BYTES || this.#isScreenPrivate()) return undefined;
      const signal = AbortSignal.timeout(CAPTURE_TIMEOUT_MS);
      const store = (frame: Frame): Screen => this.#screens.add(frame);
      return await abortable(withShownFrame(this.#services, layout, layout.primary.area, signal, store), signal);
    } catch {
      // The call itself will say what is wrong with the desktop.
      return undefined;
    }
  }

  async #open(parent: string): Promise<void> {
    const began = new Date().toISOString();
    const folder = await privateFolder(parent, began);
    const header = { ...TRACE_FORMAT, server: VERSION, platform: process.platform, time: began };
    await writeFile(join(folder, ENTRIES_FILE), `${JSON.stringify(header)}\n`, OWNER_ONLY);
    this.#trace = { folder, timeline: await Timeline.create(folder, began) };
    this.#services.log('info', `The trace is in ${folder}`);
  }

  #save(file: string, image: Promise<EncodedImage>): void {
    this.#pendingPictures++;
    // The failure is reported below, where the write awaits the picture.
    image.catch(() => undefined);
    void this.#whenOpen(async ({ folder }) => {
      const { data } = await image;
      this.#pictureBytes += data.length;
      await writeFile(join(folder, file), data, OWNER_ONLY);
    }).then(() => this.#pendingPictures--);
  }

  #write(entry: Entry): void {
    void this.#whenOpen(async ({ folder, timeline }) => {
      const line = JSON.stringify(entry, shortened);
      await appendFile(join(folder, ENTRIES_FILE), `${line}\n`);
      await timeline.add(JSON.parse(line));
    });
  }

  #whenOpen(write: (trace: OpenTrace) => Promise<void>): Promise<void> {
    return this.#writes.run(async () => this.#trace && write(this.#trace).catch((error) => this.#giveUp(error)));
  }

  #giveUp(error: unknown): void {
    void this.#trace?.timeline.close().catch(() => undefined);
    this.#trace = undefined;
    this.#pictureBytes = Number.POSITIVE_INFINITY;
    this.#services.log('error', `The trace has stopped: ${messageOf(error)}`);
  }
}
