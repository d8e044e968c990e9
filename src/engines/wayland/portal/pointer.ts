import type { Point } from '../../../base/geometry.ts';
import type { Button, Pointer, Release } from '../../../desktop/engine.ts';
import type { PlacedOutput } from '../arrangement.ts';
import { onDemand } from '../device.ts';
import { AXES, BUTTON_CODES, lastPlace } from '../input.ts';
import type { Session } from './session.ts';

export class PortalPointer implements Pointer {
  readonly #session: Session;
  readonly #plugIn: () => Promise<void>;
  /** The last move, in pixels and in the compositor's units. */
  #move: { readonly to: Point; readonly logical: Point } | undefined;
  #buttonsDown = 0;

  constructor(session: Session) {
    this.#session = session;
    this.#plugIn = onDemand(session.compositor, 'pointer', () => session.notify('PointerMotion', 'dd', 0, 0));
  }

  async position(): Promise<Point> {
    return lastPlace(this.#move?.to);
  }

  async move(to: Point): Promise<void> {
    await this.#ready();
    const { output, offset } = (await this.#session.arrange()).locate(to);
    const logical = { x: output.logical.x + offset.x, y: output.logical.y + offset.y };
    await this.#goTo(output, offset, logical);
    this.#move = { to, logical };
  }

  async press(button: Button): Promise<Release> {
    await this.#ready();
    await this.#session.notify('PointerButton', 'iu', BUTTON_CODES[button], 1);
    this.#buttonsDown++;
    return () => {
      this.#buttonsDown--;
      return this.#session.notify('PointerButton', 'iu', BUTTON_CODES[button], 0);
    };
  }

  async scroll(dx: number, dy: number): Promise<void> {
    await this.#ready();
    const notch = this.#session.stepsPerNotch;
    if (dy) await this.#session.notify('PointerAxisDiscrete', 'ui', AXES.vertical, dy * notch);
    if (dx) await this.#session.notify('PointerAxisDiscrete', 'ui', AXES.horizontal, dx * notch);
  }

  #ready(): Promise<void> {
    this.#session.require('pointer');
    return this.#plugIn();
  }

  /**
   * Mutter takes a position in pixels, yet the portal lets through only what lies within the logical size.
   * On a scaled output, the rest of the way is therefore a relative move.
   */
  async #goTo(output: PlacedOutput, offset: Point, logical: Point): Promise<void> {
    const session = this.#session;
    const unit = session.mutter ? output.scale : 1;
    const { width, height } = output.logical;
    const reach = { x: Math.min(offset.x * unit, width - 0.5), y: Math.min(offset.y * unit, height - 0.5) };
    const isReached = unit === 1 || (reach.x === offset.x * unit && reach.y === offset.y * unit);
    // While a button is down, the absolute move to the edge of our reach would show as part of the drag.
    let from = !isReached && this.#buttonsDown > 0 ? this.#move?.logical : undefined;
    if (!from) {
      await session.notify(
        'PointerMotionAbsolute',
        'udd',
        Number(session.shared.get(output.id)?.node),
        reach.x,
        reach.y,
      );
      from = { x: output.logical.x + reach.x / unit, y: output.logical.y + reach.y / unit };
    }
    if (!isReached) await session.notify('PointerMotion', 'dd', logical.x - from.x, logical.y - from.y);
  }
}
