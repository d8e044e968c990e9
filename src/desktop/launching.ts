// What launching has in common on every system.
import { DaError, quote } from '../base/errors.ts';
import type { Launched } from './engine.ts';

export const OUTPUT_TAIL_BYTES = 4096;

export function outcomeOf(pid: number, exitCode: number, tail: Buffer, writtenBytes: number): Launched {
  return { pid, exitCode, output: tail.toString(), ...(writtenBytes > tail.length && { outputCut: true }) };
}

export function takesNoArguments(name: string): DaError {
  return new DaError(
    'INVALID_ARGUMENT',
    `${quote(name)} is not a program, so it takes no arguments`,
    'Put the program that should run it first in argv.',
  );
}

/** A scheme has two letters or more, unlike a Windows drive. */
export const isUrl = (text: string): boolean => /^[a-z][a-z\d+.-]+:\S/i.test(text) && URL.canParse(text);

export function programNotFound(name: string): DaError {
  const nextStep = /\s/.test(name)
    ? 'No shell splits argv: give the program and each argument as an item of its own.'
    : 'Check the name, or give the full path.';
  return new DaError('NOT_FOUND', `${quote(name)} is not a program, an app, a file or a URL`, nextStep);
}
