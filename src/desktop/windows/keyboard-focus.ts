import type { Desktop } from '../desktop.ts';
import type { WindowInfo } from '../window-info.ts';
import { Stack } from './stack.ts';

/** The windows are listed in the background after this delay, which lets the call's answer go out first. */
const LISTING_DELAY_MS = 3;

export interface Expectation {
  readonly window: WindowInfo;
  /** `used`: the client's own input put the focus there. `seen`: it has only looked at the window. */
  readonly how: 'used' | 'seen';
  /** Its last input may have opened or closed a dialog, so another window of that program may have the focus. */
  readonly mayHaveOpened?: boolean;
  /** The control that it focused, if the tree knows that. */
  readonly controlId?: string;
  /** Its last action changed a text. Many programs take that text only when the focus leaves its field. */
  readonly hasEdited?: boolean;
}

/** Where one client believes that its keys will go: the window that it last used or saw. */
export class KeyboardFocus {
  #expected: Expectation | undefined;
  #pending: { readonly timer: NodeJS.Timeout; resolve(): Promise<void> } | undefined;
  /** The windows that were open before its last launch, until it uses or sees another. */
  #beforeLaunch: ReadonlySet<number> | undefined;

  expect(expectation: Expectation | undefined): void {
    clearTimeout(this.#pending?.timer);
    this.#pending = undefined;
    this.#beforeLaunch = undefined;
    this.#expected = expectation;
  }

  /** Notes that the client has seen a window. If it was already using that window, it still counts as used. */
  see(window: WindowInfo): void {
    const known = this.#expected?.window.id === window.id && !this.#pending ? this.#expected : undefined;
    this.expect(known ? { ...known, window, mayHaveOpened: false } : { window, how: 'seen' });
  }

  /** Expects whichever window has the focus a moment from now. A click must not wait for that to be found out. */
  follow(desktop: Desktop, how: Expectation['how']): void {
    const before = this.#expected;
    const beforeLaunch = this.#beforeLaunch;
    let listing: Promise<void> | undefined;
    const list = async (): Promise<void> => {
      const stack = await Stack.of(desktop, { withPopups: false }).catch(() => undefined);
      if (this.#pending !== pending) return;
      this.#pending = undefined;
      const window = stack?.focused;
      // The client's own window takes the focus for each approval, and is not what the agent has been working in.
      if (window && stack.own.includes(window)) this.#beforeLaunch = beforeLaunch;
      else if (window && how === 'seen') this.see(window);
      else this.#expected = window && { window, how, mayHaveOpened: true };
    };
    const resolve = (): Promise<void> => {
      listing ??= list();
      return listing;
    };
    this.expect(before);
    const pending = { timer: setTimeout(resolve, LISTING_DELAY_MS).unref(), resolve };
    this.#pending = pending;
  }

  /** Any window that opens from now on may be the launched program's. */
  noteLaunch(open: readonly WindowInfo[]): void {
    this.#beforeLaunch = new Set(open.map(({ id }) => id));
  }

  async expected(): Promise<Expectation | undefined> {
    await this.#pending?.resolve();
    return this.#expected;
  }

  async isEditingIn(window: WindowInfo | undefined): Promise<boolean> {
    const expected = await this.expected();
    return expected?.hasEdited === true && expected.window.id === window?.id;
  }

  /** Whether the client would expect its keys to go to the focused window. */
  async allows(focused: WindowInfo, stack: Stack): Promise<boolean> {
    const expected = await this.expected();
    if (!expected || expected.window.id === focused.id) return true;
    if (this.#beforeLaunch && !this.#beforeLaunch.has(focused.id)) return true;
    if (!expected.mayHaveOpened) return false;
    const { window } = expected;
    const isSameProgram = window.pid !== undefined && window.pid === focused.pid;
    return window.isShell || isSameProgram || window.ownerId === focused.id || stack.isOwnedBy(focused, window);
  }
}
