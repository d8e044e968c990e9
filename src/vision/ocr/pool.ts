import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { addressSpaceAdvice, WORKER_CODE_RANGE_MB } from '../../base/address-space.ts';
import type { ReadAsset } from '../../base/assets.ts';
import { bytesOf } from '../../base/frame.ts';
import { helperEnvironment } from '../../base/secrets.ts';
import { ENGLISH } from '../languages/catalogue.ts';
import { compileCore } from './core-module.ts';
import type { Job, JobResults, Reply, WorkerSetup } from './jobs.ts';

/** Each worker costs about 50 MB, and beyond four the capture and the detection set the pace. */
const MAX_WORKERS = 4;
/** Each worker loads a pack for itself. */
const MAX_OTHER_LANGUAGE_WORKERS = 2;
/** A second job waits in each worker, so that it never idles for a round trip. */
const JOBS_PER_WORKER = 2;
const JOB_TIME_LIMIT_MS = 45_000;

export interface Order {
  readonly signal: AbortSignal;
  /** Background work keeps to one worker, and leaves the other cores to the desktop. */
  readonly isBackground: boolean;
}

interface Task {
  readonly job: Job;
  readonly order: Order;
  readonly resolve: (result: JobResults[Job['kind']]) => void;
  readonly reject: (error: unknown) => void;
  isRetry?: boolean;
}

interface PoolWorker {
  readonly worker: Worker;
  readonly tasks: Task[];
  readonly watchdog: NodeJS.Timeout;
}

export class WorkerPool {
  readonly size = Math.min(availableParallelism(), MAX_WORKERS);
  readonly #readAsset: ReadAsset;
  readonly #members = new Set<PoolWorker>();
  readonly #queue: Task[] = [];
  #setup: WorkerSetup | undefined;

  constructor(readAsset: ReadAsset) {
    this.#readAsset = readAsset;
  }

  /** Once started, a job settles only when its worker has finished with the shared pixels. */
  run<Kind extends Job['kind']>(job: Job & { kind: Kind }, order: Order): Promise<JobResults[Kind]> {
    return new Promise((resolve, reject) => {
      // The other jobs come from what detection finds, so it goes first.
      this.#queue[job.kind === 'detect' ? 'unshift' : 'push']({
        job,
        order,
        resolve: resolve as Task['resolve'],
        reject,
      });
      this.#dispatch();
    });
  }

  /** Frees the workers. The next job starts new ones. */
  async release(): Promise<void> {
    const members = [...this.#members];
    const tasks = [...this.#queue.splice(0), ...members.flatMap((member) => member.tasks.splice(0))];
    this.#members.clear();
    this.#setup = undefined;
    await Promise.all(members.map(({ worker }) => worker.terminate()));
    for (const task of tasks) task.reject(new Error('the workers were stopped'));
  }

  #dispatch(): void {
    while (this.#queue.length > 0) {
      const task = this.#queue[0];
      if (task.order.signal.aborted) {
        this.#queue.shift()?.reject(task.order.signal.reason);
        continue;
      }
      try {
        while (this.#members.size < this.size) this.#members.add(this.#start());
      } catch (error) {
        // The workers that did start are enough. With none, the next job tries again.
        if (this.#members.size === 0) {
          this.#queue.shift()?.reject(error);
          continue;
        }
      }
      const isEnglish = task.job.kind === 'detect' || task.job.language.name === ENGLISH;
      const members = [...this.#members].slice(0, isEnglish ? undefined : MAX_OTHER_LANGUAGE_WORKERS);
      // Each worker compiles the detector for itself, which costs more than sharing detection would save.
      const member =
        task.job.kind === 'detect' ? members[0] : members.reduce((a, b) => (b.tasks.length < a.tasks.length ? b : a));
      const isFull = task.order.isBackground
        ? members.some(({ tasks }) => tasks.length > 0)
        : task.job.kind !== 'detect' && member.tasks.length >= JOBS_PER_WORKER;
      if (isFull) return;
      member.tasks.push(task);
      member.watchdog.refresh();
      member.worker.ref();
      member.worker.postMessage(task.job);
      this.#queue.shift();
    }
  }

  #start(): PoolWorker {
    this.#setup ??= { module: compileCore(this.#readAsset('tesseract-core.wasm')) };
    const worker = new Worker(bytesOf(this.#readAsset('ocr-worker.cjs')).toString(), {
      eval: true,
      workerData: this.#setup,
      env: helperEnvironment(process.env),
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 8, codeRangeSizeMb: WORKER_CODE_RANGE_MB },
    });
    const tasks: Task[] = [];
    const watchdog = setTimeout(() => tasks.length > 0 && worker.terminate(), JOB_TIME_LIMIT_MS).unref();
    const member = { worker, tasks, watchdog };
    let cause: unknown = new Error('a worker stopped');
    worker.on('message', (reply: Reply) => {
      const task = tasks.shift();
      if ('result' in reply) task?.resolve(reply.result);
      else task?.reject(new Error(reply.failure));
      watchdog.refresh();
      if (tasks.length === 0) worker.unref();
      this.#dispatch();
    });
    worker.on('error', (error) => {
      cause = error;
    });
    worker.on('exit', () => {
      clearTimeout(watchdog);
      this.#members.delete(member);
      // Reading changes nothing, so each job gets a second chance on a new worker.
      for (const task of tasks.splice(0)) {
        if (task.isRetry) task.reject(cause);
        else this.#queue.unshift({ ...task, isRetry: true });
      }
      this.#dispatch();
    });
    worker.unref();
    return member;
  }
}

/** The next step after a job has failed. */
export function adviceFor(
  error: unknown,
  otherwise = 'Call again with a smaller region, or use da_screenshot.',
): string {
  const advice = addressSpaceAdvice(error);
  return advice ? `${advice} DA_MCP_OCR_BACKEND=cli needs no such space.` : otherwise;
}
