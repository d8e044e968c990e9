// What passes between the main thread and the workers.
import type { Detection, Run } from '../detect/runs.ts';
import type { Band, Gray } from '../gray.ts';
import type { Look } from './line-image.ts';
import type { Language, Word } from './recogniser.ts';

export interface WorkerSetup {
  readonly module: WebAssembly.Module;
}

export interface DetectJob {
  readonly kind: 'detect';
  readonly gray: Gray;
  /** Without one, large text is looked for in the whole image. */
  readonly band?: Band;
}

export interface RecogniseJob {
  readonly kind: 'recognise';
  readonly gray: Gray;
  readonly runs: readonly Run[];
  readonly look: Look;
  readonly language: Language;
  /** The `tesseract` program, in place of the built-in engine. */
  readonly program?: string;
}

export type Job = DetectJob | RecogniseJob;

export interface JobResults {
  detect: Detection;
  /** Words are placed in the columns of their run. */
  recognise: Word[][];
}

export type Reply = { readonly result: JobResults[Job['kind']] } | { readonly failure: string };
