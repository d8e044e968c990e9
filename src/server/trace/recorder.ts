// A trace is a folder: trace.jsonl, the pictures that it names, and timeline.html, which holds them all.
import { execFile } from 'node:child_process';
import { appendFile, mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Serial } from '../../base/async.ts';
import { DaError, messageOf } from '../../base/errors.ts';
import type { Log } from '../../base/log.ts';
import { VERSION } from '../../base/product.ts';
import { imagesOf, type Services, type ToolResult } from '../../tools/tool.ts';
import { type EncodedImage, encode } from '../../vision/encoding.ts';
import { toPicture } from '../../vision/picture.ts';
import { type Entry, timelineEntry, timelineStart } from './timeline.ts';

const TRACE_FORMAT = { format: 'da-mcp-trace', version: 1 } as const;

const OWNER_ONLY = { mode: 0o600 };
const LONGEST_STRING = 70_000;
const MOST_PICTURE_BYTES = 200 * 2 ** 20;
const SCREEN_QUALITY = 70;
/** Pictures that wait to be encoded take 3 bytes a pixel each. */
const MOST_PENDING_PICTURES = 8;

export type EndRecord = (outcome: ToolResult | DaError) => void;

async function privateFolder(parent: string, began: string): Promise<string> {
  await mkdir(parent, { recursive: true, mode: 0o700 });
  const folder = await mkdtemp(join(parent, `${began.slice(0, 19).replaceAll(':', '-')}-`));
  if (process.platform === 'win32') {
    const icacls = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'icacls.exe');
    await promisify(execFile)(icacls, [folder, '/inheritance:r', '/grant:r', `${userInfo().username}:(OI)(CI)F`], {
      windowsHide: true,
    });
  }
  return folder;
}

const shortened = (_: string, value: unknown): unknown =>
  typeof value === 'string' && value.length > LONGEST_STRING ? `${value.slice(0, LONGEST_STRING)}…` : value;

/** Writes behind the calls, in the order in which they end. A trace that cannot be written never fails a call. */
export class Recorder {
  readonly #services: Services;
  readonly #log: Log;
  readonly #writes = new Serial();
  #folder: string | undefined;
  #count = 0;
  #pictureBytes = 0;
  #pendingPictures = 0;
  #hasActed = false;

  constructor(parent: string, services: Services, log: Log) {
    this.#services = services;
    this.#log = log;
    void this.#writes.run(() => this.#open(parent).catch((error) => this.#giveUp(error)));
  }

  /** For an action, the picture is the screen that it met. */
  async begin(tool: string, args: unknown, isAction: boolean): Promise<EndRecord> {
    const [number, time, began] = [++this.#count, new Date().toISOString(), performance.now()];
    this.#hasActed ||= isAction;
    const [screen] = isAction ? await this.#screen() : [];
    return (outcome) => {
      const durationMs = Math.round(10 * (performance.now() - began)) / 10;
      const ending =
        outcome instanceof DaError
          ? { error: { code: outcome.code, message: outcome.message } }
          : { result: 'data' in outcome ? outcome.data : outcome.text };
      const entry = { number, time, durationMs, tool, arguments: this.#services.secrets.mask(args ?? {}), ...ending };
      this.#write(entry, screen, outcome instanceof DaError ? [] : imagesOf(outcome));
    };
  }

  /** Adds the screen as the last action left it. */
  async close(): Promise<void> {
    const [screen] = this.#hasActed ? await this.#screen() : [];
    if (screen) this.#write({ number: ++this.#count, time: new Date().toISOString() }, screen, []);
    await this.#writes.run(async () => undefined);
  }

  /** Captures now, and encodes later. */
  async #screen(): Promise<Promise<EncodedImage | undefined>[]> {
    const { desktop } = this.#services;
    if (this.#pictureBytes > MOST_PICTURE_BYTES) return [];
    if (this.#pendingPictures >= MOST_PENDING_PICTURES) await this.#writes.run(async () => undefined);
    try {
      const layout = await desktop.layout();
      const { area } = layout.primary;
      const picture = await desktop.withFrame(layout, area, toPicture);
      this.#pendingPictures++;
      const encoding = encode(picture, layout.pictureSize(area, false), 'jpeg', SCREEN_QUALITY).catch(() => undefined);
      return [encoding.finally(() => this.#pendingPictures--)];
    } catch {
      // The call itself will say what is wrong with the desktop.
      return [];
    }
  }

  async #open(parent: string): Promise<void> {
    const began = new Date().toISOString();
    const folder = await privateFolder(parent, began);
    const header = { ...TRACE_FORMAT, server: VERSION, platform: process.platform, time: began };
    await writeFile(join(folder, 'trace.jsonl'), `${JSON.stringify(header)}\n`, OWNER_ONLY);
    await writeFile(join(folder, 'timeline.html'), timelineStart(began), OWNER_ONLY);
    this.#folder = folder;
    this.#log('info', `The trace is in ${folder}`);
  }

  #write(call: Entry, screen: Promise<EncodedImage | undefined> | undefined, returned: readonly EncodedImage[]): void {
    const write = async (folder: string): Promise<void> => {
      const [met, images] = [await screen, this.#pictureBytes > MOST_PICTURE_BYTES ? [] : returned];
      const save = async ({ format, data }: EncodedImage, role: string): Promise<string> => {
        const name = `${call.number}-${role}.${format}`;
        this.#pictureBytes += data.length;
        await writeFile(join(folder, name), data, OWNER_ONLY);
        return name;
      };
      const files = {
        screen: met && (await save(met, 'screen')),
        images:
          images.length > 0
            ? await Promise.all(images.map((image, index) => save(image, `image-${index + 1}`)))
            : undefined,
      };
      const line = JSON.stringify({ ...call, ...files }, shortened);
      await appendFile(join(folder, 'trace.jsonl'), `${line}\n`);
      await appendFile(join(folder, 'timeline.html'), timelineEntry(JSON.parse(line), met, images));
    };
    void this.#writes.run(async () => this.#folder && write(this.#folder).catch((error) => this.#giveUp(error)));
  }

  #giveUp(error: unknown): void {
    this.#folder = undefined;
    this.#pictureBytes = Infinity;
    this.#log('error', `The trace has stopped: ${messageOf(error)}`);
  }
}
