import { DaError } from '../../base/errors.ts';
import type { Button, Pointer, Release } from '../engine.ts';

/** Buttons that stay down between calls, each for a limited time. */
export class HeldButtons {
  readonly #held = new Map<Button, { readonly release: Release; readonly timer: NodeJS.Timeout }>();

  get all(): Button[] {
    return [...this.#held.keys()];
  }

  requireFree(button: Button): void {
    if (this.#held.has(button))
      throw new DaError('BUSY', `the ${button} button is held down`, 'Release it with da_mouse_button.');
  }

  async press(pointer: Pointer, button: Button, limitMs: number): Promise<void> {
    const release = await pointer.press(button);
    this.#held.set(button, { release, timer: setTimeout(() => this.releaseAll([button]), limitMs).unref() });
  }

  async #release(button: Button): Promise<void> {
    const held = this.#held.get(button);
    this.#held.delete(button);
    clearTimeout(held?.timer);
    await held?.release();
  }

  /** A desktop that has gone holds nothing, so this never fails. */
  async releaseAll(buttons = this.all): Promise<void> {
    await Promise.allSettled(buttons.map((button) => this.#release(button)));
  }
}
