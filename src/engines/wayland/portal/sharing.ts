import { within } from '../../../base/async.ts';
import { DaError, messageOf } from '../../../base/errors.ts';
import type { Compositor } from '../compositor.ts';
import { Bus } from './bus.ts';
import { askConsent, askToView, PORTAL, REMOTE_DESKTOP, SCREEN_CAST } from './consent.ts';
import { loadPipeWire } from './pipewire.ts';
import { Session } from './session.ts';

/** How long one call waits for the user. The dialog stays open after it. */
const DIALOG_WAIT_MS = 5000;

async function openPortal({ DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR }: NodeJS.ProcessEnv): Promise<Bus> {
  let bus: Bus | undefined;
  try {
    bus = new Bus(DBUS_SESSION_BUS_ADDRESS || `unix:path=${XDG_RUNTIME_DIR}/bus`);
    await bus.property(PORTAL, SCREEN_CAST, 'version');
    await bus.closeWith(PORTAL[0]);
    return bus;
  } catch (error) {
    bus?.close();
    throw new DaError(
      'UNSUPPORTED',
      `this Wayland desktop offers neither screencopy nor the ScreenCast portal (${messageOf(error)})`,
      "Install the desktop's own portal, such as xdg-desktop-portal-gnome, or start the server with --headless.",
    );
  }
}

/** Asks for consent on first use, and again after a refusal or the end of the sharing. `prepare` runs for each session. */
export class Sharing<Access extends { readonly session: Session }> {
  granted: Access | undefined;
  readonly #compositor: Compositor;
  readonly #prepare: (session: Session) => Promise<Access>;
  #bus: Bus | undefined;
  #asking: Promise<Access> | undefined;

  constructor(compositor: Compositor, prepare: (session: Session) => Promise<Access>) {
    this.#compositor = compositor;
    this.#prepare = prepare;
  }

  async access(): Promise<Access> {
    if (this.#bus?.isOpen === false || this.granted?.session.hasEnded) this.close();
    if (this.granted) return this.granted;
    this.#asking ??= this.#ask();
    const asking = this.#asking;
    const answer = await within(DIALOG_WAIT_MS, asking).catch((error: unknown) => {
      if (this.#asking === asking) this.close();
      if (error instanceof DaError) throw error;
      throw new DaError(
        'PERMISSION_DENIED',
        `the portal refused (${messageOf(error)})`,
        'Check that the screen is unlocked, and call again.',
      );
    });
    if (answer) return answer;
    throw new DaError(
      'TIMEOUT',
      "the desktop's dialog for sharing the screen is still waiting for the user",
      'Ask them to allow remote interaction and share each screen, then call again.',
    );
  }

  close(): void {
    this.granted?.session.close();
    // The portal ends the session, and any dialog, when its caller leaves the bus.
    this.#bus?.close();
    this.granted = undefined;
    this.#bus = undefined;
    this.#asking = undefined;
  }

  async #ask(): Promise<Access> {
    const bus = await openPortal(this.#compositor.environment);
    this.#bus = bus;
    loadPipeWire();
    const takesInput = await bus.property(PORTAL, REMOTE_DESKTOP, 'version').catch(() => false);
    const session = await Session.open(this.#compositor, bus, await (takesInput ? askConsent : askToView)(bus));
    try {
      const access = await this.#prepare(session);
      if (!bus.isOpen) throw new Error('the sharing ended at once');
      this.granted = access;
      return access;
    } catch (error) {
      session.close();
      throw error;
    }
  }
}
