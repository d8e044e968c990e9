// Notices that a person has taken over.
import { DaError, hasCode, quote } from '../../base/errors.ts';
import type { Point } from '../../base/geometry.ts';
import type { Engine, Pointer, WindowInfo, Windows } from '../engine.ts';

/** A desk that shakes moves the pointer less than this. */
const MIN_MOVE = 8;
const POLL_MS = 40;
const GOALS_KEPT = 8;

function interruptedBy(cause: string): DaError {
  return new DaError('INTERRUPTED', cause, 'Someone may be using the desktop. Look at it before you go on.');
}

/** Adds how far an action got to its interruption. */
export function withProgress(error: unknown, progress: string): unknown {
  return hasCode(error, 'INTERRUPTED')
    ? new DaError(error.code, `${error.reason} ${progress}`, error.nextStep, { hasActed: true })
    : error;
}

const recentGoals = new WeakMap<Pointer, Point[]>();

/** Every move goes through here. A system can carry one out late, and it must not pass for a person's then. */
export function movePointer(pointer: Pointer, to: Point): Promise<void> {
  recentGoals.set(pointer, [to, ...(recentGoals.get(pointer) ?? []).slice(0, GOALS_KEPT - 1)]);
  return pointer.move(to);
}

/** Notices when the pointer is not where this server left it. It notices nothing where the system hides the pointer. */
export class PointerWatch {
  readonly #pointer: Pointer | undefined;
  #last: Point | undefined;

  constructor({ pointer }: Pick<Engine, 'pointer'>) {
    this.#pointer = pointer?.isHidden ? undefined : pointer;
  }

  /**
   * Takes the pointer's current place as expected, after an action. A system may stop the pointer short of its goal, or
   * move it along with the focus.
   */
  async accept(): Promise<void> {
    this.#last = await this.#pointer?.position();
  }

  /** Call this after a move whose end is not looked up. The next check then only notes the place. */
  skip(): void {
    this.#last = undefined;
  }

  /** Throws if something else has moved the pointer. The first check only notes where it is. */
  async check(): Promise<void> {
    if (!this.#last || !this.#pointer) return this.accept();
    const now = await this.#pointer.position();
    const expected = [this.#last, ...(recentGoals.get(this.#pointer) ?? [])];
    if (expected.every(({ x, y }) => Math.hypot(now.x - x, now.y - y) >= MIN_MOVE))
      throw interruptedBy('the mouse was moved');
  }

  /** Checks all the while that `work` runs, which does not move the pointer. */
  async during<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    await this.check();
    const taken = new AbortController();
    const timer = setInterval(() => this.check().catch((error) => taken.abort(error)), POLL_MS);
    return work(AbortSignal.any([signal, taken.signal])).finally(() => clearInterval(timer));
  }
}

/** Gives a check that fails once another window than the target has the focus, even one of the same program. */
export function focusCheck(windows: Windows | undefined, target: WindowInfo | undefined): () => Promise<void> {
  let holder: number | undefined;
  return async () => {
    if (!windows || !target) return;
    const now = await windows.focused?.();
    if (now !== undefined && now === holder) return;
    const all = await windows.list();
    const focused = all.find(({ isFocused }) => isFocused);
    // A program's own list of completions may have the focus, and it is not a window.
    const isLost = focused ? focused.id !== target.id : !all.some(({ id }) => id === target.id);
    if (isLost)
      throw interruptedBy(focused ? `${quote(focused.title)} took the focus` : `${quote(target.title)} closed`);
    holder = focused && now;
  };
}
