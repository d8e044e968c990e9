import { LRUCache } from 'lru-cache';
import { allFinished } from '../../base/async.ts';
import { DaError, messageOf } from '../../base/errors.ts';
import type { Log } from '../../base/log.ts';
import type { Run } from '../detect/runs.ts';
import type { Gray } from '../gray.ts';
import { CAREFUL_LOOKS, type Look, QUICK_LOOK } from './line-image.ts';
import type { Order, WorkerPool } from './pool.ts';
import type { Language, Word } from './recogniser.ts';
import { type Transcript, transcriptOf, weighLooks } from './transcript.ts';

/** In characters, with a little more for each run: some twenty dense screens. */
const CACHE_SIZE = 200_000;
/** In heights of text. Small batches share the work evenly and can be cancelled soon. */
const BATCH_LENGTH = 16;

const SURE_NUMBER = 0.78;

export interface ReadOrder extends Order {
  readonly languages: readonly Language[];
}

const lengthOf = ({ box }: Run): number => box.width / box.height + 1;

function batchesOf(runs: readonly Run[], batchLength: number): Run[][] {
  const batches: Run[][] = [];
  let room = 0;
  for (const run of runs.toSorted((a, b) => lengthOf(b) - lengthOf(a))) {
    if (room <= 0) {
      batches.push([]);
      room = batchLength;
    }
    batches[batches.length - 1].push(run);
    room -= lengthOf(run);
  }
  return batches;
}

/** Reads runs, and remembers them by their pixels, so that text which has only moved costs nothing. */
export class Transcriber {
  readonly #pool: WorkerPool;
  readonly #log: Log;
  readonly #cache = new LRUCache<string, Transcript>({
    maxSize: CACHE_SIZE,
    sizeCalculation: ({ words }) => words.reduce((sum, { text }) => sum + text.length, 20),
  });
  readonly #underWay = new Map<string, Promise<Transcript>>();
  #program: string | undefined;
  #programFailure: string | undefined;

  constructor(pool: WorkerPool, program: string | undefined, log: Log) {
    this.#pool = pool;
    this.#program = program;
    this.#log = log;
  }

  known(run: Run, order: ReadOrder): Transcript | undefined {
    return this.#cache.get(keyOf(run, order));
  }

  read(gray: Gray, runs: readonly Run[], order: ReadOrder): Promise<Transcript[]> {
    const isNew = (run: Run): boolean => !this.known(run, order) && !this.#underWay.has(keyOf(run, order));
    const fresh = [...new Map(runs.filter(isNew).map((run) => [run.fingerprint, run])).values()];
    for (const [run, words] of this.#recognise(gray, fresh, QUICK_LOOK, order)) {
      const key = keyOf(run, order);
      const transcript = words
        .then((found) => this.#settle(gray, run, transcriptOf(found), order))
        .then((settled) => this.#remember(key, settled))
        .finally(() => this.#underWay.delete(key));
      this.#underWay.set(key, transcript);
    }
    return allFinished(
      runs.map((run) => this.known(run, order) ?? (this.#underWay.get(keyOf(run, order)) as Promise<Transcript>)),
    );
  }

  /** Reads runs again in other sizes, and weighs all their readings. */
  readCarefully(gray: Gray, runs: readonly Run[], order: ReadOrder): Promise<Transcript[]> {
    const looks = CAREFUL_LOOKS.map((look) => this.#recognise(gray, runs, look, order));
    return allFinished(
      runs.map(async (run) => {
        const again = await allFinished(looks.flatMap((look) => look.get(run) ?? []));
        return this.#remember(
          keyOf(run, order),
          weighLooks([this.known(run, order) ?? [], again.map(transcriptOf)].flat()),
        );
      }),
    );
  }

  /** A lost decimal point makes another number, so an unsure one is read again before anyone sees it. */
  async #settle(gray: Gray, run: Run, quick: Transcript, order: ReadOrder): Promise<Transcript> {
    const isUnsure = quick.words.some(
      ({ text, confidence }) => text.length > 2 && /\d/.test(text) && confidence < SURE_NUMBER,
    );
    if (!isUnsure || run.isAmidClutter || lengthOf(run) > BATCH_LENGTH || this.#program) return quick;
    const [words] = await this.#recogniseBatch(gray, [run], CAREFUL_LOOKS[0], order);
    const careful = transcriptOf(words);
    return careful.confidence > quick.confidence ? careful : quick;
  }

  #remember(key: string, transcript: Transcript): Transcript {
    this.#cache.set(key, transcript);
    return transcript;
  }

  #recognise(gray: Gray, runs: readonly Run[], look: Look, order: ReadOrder): Map<Run, Promise<Word[]>> {
    // The program takes longer to start than to read a screen's worth of lines.
    const total = runs.reduce((sum, run) => sum + lengthOf(run), 0);
    const batches = batchesOf(runs, this.#program ? Math.min(total, 2000) : BATCH_LENGTH);
    return new Map(
      batches.flatMap((batch) => {
        const lines = this.#recogniseBatch(gray, batch, look, order);
        return batch.map((run, index) => [run, lines.then((words) => words[index])] as const);
      }),
    );
  }

  async #recogniseBatch(gray: Gray, runs: readonly Run[], look: Look, order: ReadOrder): Promise<Word[][]> {
    const program = this.#program;
    try {
      return await this.#pool.run({ kind: 'recognise', gray, runs, look, languages: order.languages, program }, order);
    } catch (error) {
      order.signal.throwIfAborted();
      const cause = messageOf(error).split('\n').findLast(Boolean);
      if (!program) {
        const files = order.languages.flatMap(({ file }) => file ?? []);
        throw new DaError(
          'OCR_FAILED',
          `the built-in engine failed (${cause})${this.#programFailure ? `, and so did ${this.#programFailure}` : ''}`,
          files.length > 0
            ? `Replace ${files.join(' or ')} with the pack from tessdata_fast.`
            : 'Call again with a smaller region, or use da_screenshot.',
        );
      }
      if (this.#program)
        this.#log('warn', `${program} failed (${cause}), so the built-in engine reads the screen instead.`);
      this.#program = undefined;
      this.#programFailure = `${program} (${cause})`;
      return this.#recogniseBatch(gray, runs, look, order);
    }
  }
}

function keyOf(run: Run, { languages }: ReadOrder): string {
  return `${run.fingerprint} ${languages.map(({ name }) => name)}`;
}
