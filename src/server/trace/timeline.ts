// timeline.html grows by appending, so it is whole even after a crash. Only its summary is overwritten in place.
import { type FileHandle, open, readFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { sizeOfFile } from '../../vision/picture.ts';
import { type Entry, isMiss, type Screen, type StoredEntry, TIMELINE_FILE } from './format.ts';
import { dataUrl, FIRST_ERROR_ID, formatDuration, layerDefinition, PAGE_START, stepHtml } from './timeline-html.ts';

const SUMMARY_BYTES = 400;

export class Timeline {
  readonly #folder: string;
  readonly #file: FileHandle;
  readonly #began: string;
  readonly #definedFiles = new Set<string>();
  /** A call ends after its steps, so their markup waits here under its number. */
  readonly #steps = new Map<number, string[]>();
  /** The calls that have the first error among their steps. */
  readonly #openCalls = new Set<number>();
  /** The calls of which a step has failed. */
  readonly #callsWithFailures = new Set<number>();
  /** For each parent, the looks that have missed since its last other step. */
  readonly #misses = new Map<number | undefined, Set<string>>();
  #length = 0;
  #callCount = 0;
  #actionCount = 0;
  #failureCount = 0;
  #elapsedMs = 0;

  private constructor(folder: string, file: FileHandle, began: string) {
    this.#folder = folder;
    this.#file = file;
    this.#began = began;
  }

  static async create(folder: string, began: string): Promise<Timeline> {
    const timeline = new Timeline(folder, await open(join(folder, TIMELINE_FILE), 'w', 0o600), began);
    await timeline.#append(PAGE_START + timeline.#summary());
    return timeline;
  }

  /** The entry's picture files must be in the folder. */
  async add(stored: StoredEntry): Promise<void> {
    const entry: Entry = { ...stored, screen: await this.#layersOf(stored.screen) };
    const { number, parent } = entry;
    const steps = this.#steps.get(number) ?? [];
    this.#steps.delete(number);
    const isFirstError = this.#count(entry, steps.length > 0);
    if (this.#isRepeatedMiss(entry)) return;
    const isOpen = this.#openCalls.delete(number) || isFirstError;
    if (isOpen && parent !== undefined) this.#openCalls.add(parent);

    await this.#define([...(entry.screen ?? []), ...(entry.screenAfter ?? [])]);
    const images = await Promise.all((entry.images ?? []).map(async (file) => dataUrl(file, await this.#read(file))));
    const html = stepHtml({ entry, steps, images, isFirstError, isOpen });
    if (parent === undefined) await this.#appendCall(html);
    else if (this.#steps.has(parent)) this.#steps.get(parent)?.push(html);
    else this.#steps.set(parent, [html]);
  }

  /** Adds the steps of any call that never ended. */
  async close(): Promise<void> {
    await this.#appendCall([...this.#steps.values()].flat().join(''));
    await this.#file.close();
  }

  /** Returns whether this is the first failure. A batch that fails because its step did is not counted again. */
  #count(entry: Entry, hasSteps: boolean): boolean {
    const { number, parent, tool, effect, error, time, durationMs = 0 } = entry;
    this.#elapsedMs = Math.max(this.#elapsedMs, Date.parse(time) + durationMs - Date.parse(this.#began));
    if (tool && parent === undefined) this.#callCount++;
    if (!hasSteps && (effect ? effect !== 'reads' : tool && entry.screen)) this.#actionCount++;
    const hasFailedStep = this.#callsWithFailures.delete(number);
    if (!error || isMiss(entry)) return false;
    if (parent !== undefined) this.#callsWithFailures.add(parent);
    return !hasFailedStep && ++this.#failureCount === 1;
  }

  /** A wait repeats the same failed look many times a second, so the timeline shows only the first. */
  #isRepeatedMiss(entry: Entry): boolean {
    this.#misses.delete(entry.number);
    if (!isMiss(entry)) {
      this.#misses.delete(entry.parent);
      return false;
    }
    const misses = this.#misses.get(entry.parent) ?? new Set();
    this.#misses.set(entry.parent, misses);
    return misses.size === misses.add(JSON.stringify([entry.tool, entry.arguments])).size;
  }

  #summary(): string {
    const jump = this.#failureCount > 0 ? `<a href="#${FIRST_ERROR_ID}">Go to the first error</a>` : '';
    const counts = `Calls: ${this.#callCount}, actions: ${this.#actionCount}, errors: ${this.#failureCount}`;
    const time = `${new Date(this.#began).toUTCString()}, ${formatDuration(this.#elapsedMs)}`;
    return `<header><h1>da-mcp trace</h1><small>${time}</small><span>${counts}</span>${jump}</header>`.padEnd(
      SUMMARY_BYTES,
    );
  }

  async #layersOf(screen: StoredEntry['screen']): Promise<Screen | undefined> {
    return typeof screen === 'string'
      ? [{ file: screen, x: 0, y: 0, ...(await sizeOfFile(await this.#read(screen))) }]
      : screen;
  }

  async #define(layers: Screen): Promise<void> {
    for (const layer of layers) {
      if (this.#definedFiles.has(layer.file)) continue;
      this.#definedFiles.add(layer.file);
      await this.#append(layerDefinition(layer, await this.#read(layer.file)));
    }
  }

  /** A trace may come from someone else, and must not name files outside its folder. */
  #read(file: string): Promise<Buffer> {
    return readFile(join(this.#folder, basename(file)));
  }

  async #appendCall(html: string): Promise<void> {
    await this.#append(html);
    await this.#file.write(this.#summary(), Buffer.byteLength(PAGE_START));
  }

  async #append(html: string): Promise<void> {
    this.#length += (await this.#file.write(html, this.#length)).bytesWritten;
  }
}
