import { pause } from '../../base/async.ts';
import { type Element, isInPage } from '../elements/element.ts';
import { TIMES } from '../timing.ts';
import type { ElementHandle, Means } from './handle.ts';

/** What an action did. An action that is known to have failed throws instead. */
export interface Outcome {
  readonly by: Means;
  /** Whether the wanted state was read back. */
  readonly confirmed: boolean;
  /** Why it could not be, or what else the caller should know. */
  readonly note?: string;
}

export const ALREADY_SO: Outcome = { by: 'nothing', confirmed: true };

export const unconfirmed = (by: Means, note: string): Outcome => ({ by, confirmed: false, note });

/** Waits for the element to pass the test, and fails if it stays without doing so. `goal` completes "It did not …". */
export async function confirm(
  handle: ElementHandle,
  by: Means,
  goal: string,
  test: (now: Element) => boolean,
): Promise<Outcome> {
  let verdict = (handle.wasReadBack && test(handle.element)) || (await handle.becomes(test));
  if (verdict === true && isInPage(handle.element)) {
    await pause(TIMES.pageRevert, handle.context.signal);
    // A page that has moved on after taking the change has not undone it.
    verdict = (await handle.becomes(test, 0)) !== false;
  }
  if (verdict === false) throw handle.didNot(goal);
  return verdict === true ? { by, confirmed: true } : unconfirmed(by, 'It went away before it could be read back.');
}
