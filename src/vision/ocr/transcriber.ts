import { LRUCache } from 'lru-cache';
import { allFinished } from '../../base/async.ts';
import { DaError, messageOf } from '../../base/errors.ts';
import type { Log } from '../../base/log.ts';
import type { Run } from '../detect/runs.ts';
import type { Gray } from '../gray.ts';
import { ENGLISH } from '../languages/catalogue.ts';
import { type Figures, figuresIn, isInDoubt, isNumberFor, SURE_NUMBER, withOnes } from './figures.ts';
import { CAREFUL_LOOKS, type Look, QUICK_LOOK } from './line-image.ts';
import { adviceFor, type Order, type WorkerPool } from './pool.ts';
import type { Language, Word } from './recogniser.ts';
import { type Transcript, transcriptOf, weighLooks } from './transcript.ts';

/** In characters, with a little more for each run: some twenty dense screens. */
const CACHE_SIZE = 200_000;
/** In heights of text. Small batches share the work evenly and can be cancelled soon. */
const BATCH_LENGTH = 16;
/** The program takes longer to start than to read a screen's worth of lines. */
const PROGRAM_BATCH_LENGTH = 2000;
const MIN_NUMBER_CONFIDENCE = 0.75;

/** Runs of one image, to be read in one language. */
export interface Batch {
  readonly gray: Gray;
  readonly runs: readonly Run[];
  readonly language: Language;
}

/** In heights of the text, with one more for the cost of starting. */
export const lengthOf = ({ box }: Run): number => box.width / box.height + 1;

const keyOf = (run: Run, { name, source }: Language): string =>
  `${run.fingerprint} ${typeof source === 'string' ? source : name}`;

function splitByLength(runs: readonly Run[], batchLength: number): Run[][] {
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

  known(run: Run, language: Language): Transcript | undefined {
    return this.#cache.get(keyOf(run, language));
  }

  read(batch: Batch, order: Order): Promise<Transcript[]> {
    const { runs, language } = batch;
    const isNew = (run: Run): boolean => !this.known(run, language) && !this.#underWay.has(keyOf(run, language));
    const fresh = [...new Map(runs.filter(isNew).map((run) => [run.fingerprint, run])).values()];
    for (const [run, words] of this.#recognise({ ...batch, runs: fresh }, QUICK_LOOK, order)) {
      const key = keyOf(run, language);
      const transcript = words
        .then((found) => this.#checkNumbers({ ...batch, runs: [run] }, transcriptOf(found), order))
        .then((checked) => this.#remember(key, checked))
        .finally(() => this.#underWay.delete(key));
      this.#underWay.set(key, transcript);
    }
    return allFinished(
      runs.map((run) => this.known(run, language) ?? (this.#underWay.get(keyOf(run, language)) as Promise<Transcript>)),
    );
  }

  /** Reads runs again in other sizes, once, and weighs all their readings. */
  readCarefully(batch: Batch, order: Order): Promise<Transcript[]> {
    const { runs, language } = batch;
    const fresh = runs.filter((run) => !this.known(run, language)?.alternatives);
    const looks = CAREFUL_LOOKS.map((look) => this.#recognise({ ...batch, runs: fresh }, look, order));
    return allFinished(
      runs.map(async (run) => {
        const known = this.known(run, language);
        if (known?.alternatives) return known;
        const again = await allFinished(looks.flatMap((look) => look.get(run) ?? []));
        return this.#remember(keyOf(run, language), weighLooks([known ?? [], again.map(transcriptOf)].flat()));
      }),
    );
  }

  /** One wrong digit makes another number, so an unsure one is read again before anyone sees it. */
  async #checkNumbers(single: Batch, quick: Transcript, order: Order): Promise<Transcript> {
    const [run] = single.runs;
    if (single.language.name !== ENGLISH || this.#program) return quick;
    const figures = figuresIn(single.gray, run);
    const number = figures && isInDoubt(quick, figures) && (await this.#readFigures(single, quick, figures, order));
    if (number) return number;
    const isUnsure = quick.words.some(
      ({ text, confidence }) => text.length > 2 && /\d/.test(text) && confidence < MIN_NUMBER_CONFIDENCE,
    );
    // Far less sure than that, it is an icon or another script.
    const isWorthIt = quick.confidence > 0.4 && lengthOf(run) <= BATCH_LENGTH;
    if (!isUnsure || !isWorthIt || run.isAmidClutter) return quick;
    const [words] = await this.#recogniseBatch(single, CAREFUL_LOOKS[0], order);
    const careful = transcriptOf(words);
    return careful.confidence > quick.confidence ? careful : quick;
  }

  /** Wider images keep narrow digits apart. Undefined if none of them gives a number that fits the shapes. */
  async #readFigures(
    single: Batch,
    quick: Transcript,
    figures: Figures,
    order: Order,
  ): Promise<Transcript | undefined> {
    const numbers = [withOnes(quick)].filter((reading) => isNumberFor(reading, figures));
    for (const look of CAREFUL_LOOKS) {
      const [words] = await this.#recogniseBatch(single, look, order);
      const reading = withOnes(transcriptOf(words));
      if (isNumberFor(reading, figures)) numbers.push(reading);
      if (reading.confidence >= SURE_NUMBER && !isInDoubt(reading, figures)) break;
    }
    if (numbers.length === 0) return undefined;
    // Without alternatives, it can still get a careful look when it is searched for.
    const { words, confidence } = weighLooks(numbers);
    return { words, confidence };
  }

  #remember(key: string, transcript: Transcript): Transcript {
    this.#cache.set(key, transcript);
    return transcript;
  }

  #recognise(batch: Batch, look: Look, order: Order): Map<Run, Promise<Word[]>> {
    return new Map(
      splitByLength(batch.runs, this.#program ? PROGRAM_BATCH_LENGTH : BATCH_LENGTH).flatMap((runs) => {
        const lines = this.#recogniseBatch({ ...batch, runs }, look, order);
        return runs.map((run, index) => [run, lines.then((words) => words[index])] as const);
      }),
    );
  }

  async #recogniseBatch(batch: Batch, look: Look, order: Order): Promise<Word[][]> {
    const program = this.#program;
    try {
      return await this.#pool.run({ kind: 'recognise', ...batch, look, program }, order);
    } catch (error) {
      order.signal.throwIfAborted();
      const cause = messageOf(error).split('\n').findLast(Boolean);
      if (!program) {
        const { source } = batch.language;
        throw new DaError(
          'OCR_FAILED',
          `the built-in engine failed (${cause})${this.#programFailure ? `, and so did ${this.#programFailure}` : ''}`,
          adviceFor(
            error,
            typeof source === 'string' ? `Replace ${source} with the pack from tessdata_fast.` : undefined,
          ),
        );
      }
      if (this.#program)
        this.#log('warn', `${program} failed (${cause}), so the built-in engine reads the screen instead.`);
      this.#program = undefined;
      this.#programFailure = `${program} (${cause})`;
      return this.#recogniseBatch(batch, look, order);
    }
  }
}
