// Input through WebDriver's actions. Tauri's embedded driver forgets the pointer's place between requests, so each
// request says it again.
import { DaError, hasCode } from '../../base/errors.ts';
import type { Point } from '../../base/geometry.ts';
import type { Button, Keyboard, Pointer, Release } from '../../desktop/engine.ts';
import type { Key, KeyName } from '../../desktop/input/keys.ts';
import { LOCAL_EDITING_CHORDS } from '../editing-chords.ts';
import type { PageSurface } from '../page/page.ts';
import { keyValuesOf, keyValuesOfText } from './keys.ts';
import type { Session } from './session.ts';

type Source = 'key' | 'pointer' | 'wheel';

/** The distance that WebKit counts as one notch of the wheel. */
const PIXELS_PER_NOTCH = 40;
/** WebKit makes a left click of the side buttons. */
const BUTTON_NUMBERS: Partial<Record<Button, number>> = { left: 0, middle: 1, right: 2 };
const [DOWN, UP] = ['pointerDown', 'pointerUp'].map((type) => ({ type, button: 0 }));

const downs = (values: readonly string[]): object[] => values.map((value) => ({ type: 'keyDown', value }));
const ups = (values: readonly string[]): object[] => values.toReversed().map((value) => ({ type: 'keyUp', value }));

async function perform(session: Session, type: Source, actions: readonly object[], id: string = type): Promise<void> {
  await session.command('POST', '/actions', { actions: [{ type, id, actions }] });
}

/** The protocol's own "release actions" is not used: in WebKit it scrolls the page back. */
async function hold(session: Session, type: Source, down: readonly object[], up: () => object[]): Promise<Release> {
  // What was pressed may have ended the app or closed its window, which leaves nothing to release.
  const release = (): Promise<void> =>
    perform(session, type, up()).catch((error: unknown) => {
      if (!hasCode(error, 'NO_DISPLAY', 'STALE')) throw error;
    });
  await perform(session, type, down).catch((error: unknown) => {
    // A press that failed may still have reached the app, so it is released.
    void release().catch(() => undefined);
    throw error;
  });
  return release;
}

export class WebDriverInput {
  readonly #need: () => Promise<Session>;
  readonly #surface: PageSurface<string>;
  #at: Point = { x: 0, y: 0 };
  #held: readonly Key[] = [];
  #scrolls = 0;

  constructor(need: () => Promise<Session>, surface: PageSurface<string>) {
    this.#need = need;
    this.#surface = surface;
  }

  readonly pointer: Pointer = {
    position: async () => this.#at,
    move: async (to) => {
      await perform(await this.#need(), 'pointer', [this.#action('pointerMove', to)]);
      this.#at = to;
    },
    press: async (button) => {
      if (button !== 'left')
        throw new DaError('UNSUPPORTED', `WebDriver cannot hold the ${button} button`, 'Use the left one.');
      const here = (): object => this.#action('pointerMove');
      return hold(await this.#need(), 'pointer', [here(), DOWN], () => [here(), UP]);
    },
    click: (button, count) => this.#click(button, count),
    scroll: async (dx, dy) => {
      const scroll = { ...this.#action('scroll'), deltaX: dx * PIXELS_PER_NOTCH, deltaY: dy * PIXELS_PER_NOTCH };
      // WebKit scrolls by the difference from the same wheel's last turn.
      await perform(await this.#need(), 'wheel', [scroll], `wheel ${++this.#scrolls}`);
    },
  };

  readonly keyboard: Keyboard = {
    editingChords: LOCAL_EDITING_CHORDS,
    hold: async (keys) => {
      const values = [...new Set(keys.flatMap(keyValuesOf))];
      const release = await hold(await this.#need(), 'key', downs(values), () => ups(values));
      this.#held = keys;
      return () => {
        this.#held = [];
        return release();
      };
    },
    type: async (pieces) => {
      const session = await this.#need();
      for await (const piece of pieces) {
        for (const run of piece.match(/[\t\n]|[^\t\n]+/g) ?? []) await this.#type(session, run);
      }
    },
  };

  #inCssPixels({ x, y }: Point): Point {
    return { x: Math.floor(x / this.#surface.scale), y: Math.floor(y / this.#surface.scale) };
  }

  #action(type: string, point = this.#at): object {
    return { type, ...this.#inCssPixels(point), origin: 'viewport', duration: 0 };
  }

  /**
   * WebKitGTK 2.50 releases the left button whichever was pressed, which clicks what lies there. The embedded driver
   * sends a few events that move no focus. In both cases the page script sends a whole click's events instead.
   */
  async #click(name: Button, count: number): Promise<void> {
    const button = BUTTON_NUMBERS[name];
    if (button === undefined)
      throw new DaError('UNSUPPORTED', `WebDriver has no ${name} button`, "Use the page's own controls.");
    const session = await this.#need();
    if (name === 'left' && session.facts.origin !== 'attached') {
      const clicks = Array.from({ length: count }, () => [DOWN, UP]);
      return perform(session, 'pointer', [this.#action('pointerMove'), ...clicks.flat()]);
    }
    const isHeld = (wanted: KeyName): boolean => this.#held.some((key) => 'name' in key && key.name === wanted);
    const modifiers = {
      ctrlKey: isHeld('Control'),
      shiftKey: isHeld('Shift'),
      altKey: isHeld('Alt'),
      metaKey: isHeld('Meta'),
    };
    await this.#surface.ask('click', { point: this.#inCssPixels(this.#at), button, count, modifiers });
  }

  /** What a driver's keys type depends on the machine's layout, so a field gets its text as from an input method. */
  async #type(session: Session, run: string): Promise<void> {
    // The embedded driver's Enter adds no line.
    const isKey = run === '\t' || (run === '\n' && session.facts.origin !== 'attached');
    if (!isKey && (await this.#surface.ask('insert', run))) return;
    await perform(
      session,
      'key',
      keyValuesOfText(run).flatMap((values) => [...downs(values), ...ups(values)]),
    );
  }
}
