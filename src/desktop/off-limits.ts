import { DaError } from '../base/errors.ts';

/** Stands for the title of a window whose program is off limits. */
export const DENIED_TITLE = 'a window that is off limits';

/** `what` starts a sentence that ends "belongs to a program that is off limits". It never names the program's window. */
export function offLimits(what = 'that window', { hasActed = false } = {}): DaError {
  return new DaError(
    'PERMISSION_DENIED',
    `${what} belongs to a program that is off limits`,
    'Work in another window, or ask the user to do this step.',
    { hasActed },
  );
}
