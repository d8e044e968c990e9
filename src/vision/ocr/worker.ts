// The entry of an OCR worker. It is bundled apart, and started from that text.
import { parentPort, workerData } from 'node:worker_threads';
import { Serial } from '../../base/async.ts';
import { messageOf } from '../../base/errors.ts';
import { clamp } from '../../base/geometry.ts';
import { type Detection, findLargeRuns, findRuns } from '../detect/runs.ts';
import { createCliRecogniser } from './cli-recogniser.ts';
import type { DetectJob, Job, RecogniseJob, Reply, WorkerSetup } from './jobs.ts';
import { lineImage } from './line-image.ts';
import type { Recogniser, Word } from './recogniser.ts';
import { createWasmRecogniser } from './wasm-recogniser.ts';

/** In columns of a line's image. */
const SPACE = 4;

const { module, english } = workerData as WorkerSetup;
let loaded: { key: string; recognise: Recogniser } | undefined;

async function recogniserFor({ languages, program }: RecogniseJob): Promise<Recogniser> {
  if (program) return createCliRecogniser(program, english, languages);
  const key = JSON.stringify(languages);
  if (loaded?.key !== key) loaded = { key, recognise: await createWasmRecogniser(module, english, languages) };
  return loaded.recognise;
}

async function recognise(job: RecogniseJob): Promise<Word[][]> {
  const images = job.runs.map((run) => lineImage(job.gray, run, job.look));
  return (await recogniserFor(job))(images).map((words, index) => {
    const { margin, scale } = images[index];
    const column = (x: number): number => clamp(Math.round((x - margin) / scale), 0, job.runs[index].box.width);
    // Tesseract knows where a word starts, but often lets it run on to the end of the line.
    return words.map((word, at) => ({
      ...word,
      left: column(word.left),
      right: column(Math.min(word.right, (words[at + 1]?.left ?? Infinity) - SPACE)),
    }));
  });
}

const detect = ({ gray, band }: DetectJob): Detection =>
  band ? findRuns(gray, band) : { runs: findLargeRuns(gray), hasLargeShapes: false };

async function answer(job: Job): Promise<Reply> {
  try {
    return { result: job.kind === 'detect' ? detect(job) : await recognise(job) };
  } catch (error) {
    // After a trap, the engine's memory cannot be trusted.
    loaded = undefined;
    return { failure: messageOf(error) };
  }
}

const turns = new Serial();
parentPort?.on('message', (job: Job) => turns.run(async () => parentPort?.postMessage(await answer(job))));
