// The entry of an OCR worker. It is bundled apart, and started from that text.
import { parentPort, workerData } from 'node:worker_threads';
import { Serial } from '../../base/async.ts';
import { messageOf } from '../../base/errors.ts';
import { type Detection, findLargeRuns, findRuns } from '../detect/runs.ts';
import { createCliRecogniser } from './cli-recogniser.ts';
import type { DetectJob, Job, RecogniseJob, Reply, WorkerSetup } from './jobs.ts';
import { readRuns } from './read-runs.ts';
import type { Recogniser, Word } from './recogniser.ts';
import { createWasmRecogniser } from './wasm-recogniser.ts';

const { module } = workerData as WorkerSetup;
let builtIn: Recogniser | undefined;

async function recognise(job: RecogniseJob): Promise<Word[][]> {
  if (job.program) return readRuns(createCliRecogniser(job.program), job);
  builtIn ??= await createWasmRecogniser(module);
  return readRuns(builtIn, job);
}

const detect = ({ gray, band }: DetectJob): Detection =>
  band ? findRuns(gray, band) : { runs: findLargeRuns(gray), hasLargeShapes: false };

async function answer(job: Job): Promise<Reply> {
  try {
    return { result: job.kind === 'detect' ? detect(job) : await recognise(job) };
  } catch (error) {
    // After a trap, the engine's memory cannot be trusted.
    builtIn = undefined;
    return { failure: messageOf(error) };
  }
}

const turns = new Serial();
parentPort?.on('message', (job: Job) => turns.run(async () => parentPort?.postMessage(await answer(job))));
