import { within } from '../../../base/async.ts';
import { DaError, messageOf } from '../../../base/errors.ts';
import type { Frame } from '../../../base/frame.ts';
import { intersection, type Rect } from '../../../base/geometry.ts';
import type { Clipboard } from '../../../desktop/engine.ts';
import type { Compositor, Driver } from '../compositor.ts';
import { drawImage } from '../image.ts';
import { textClipboard } from '../selection.ts';
import { Bus } from './bus.ts';
import { askConsent, PORTAL, REMOTE_DESKTOP } from './consent.ts';
import { PortalKeyboard } from './keyboard.ts';
import { loadPipeWire } from './pipewire.ts';
import { PortalPointer } from './pointer.ts';
import { Session } from './session.ts';
import { PortalWindows } from './windows.ts';

/** How long one call waits for the user. The dialog stays open after it. */
const DIALOG_WAIT_MS = 5000;

interface Access {
  readonly session: Session;
  readonly pointer: PortalPointer;
  readonly keyboard: PortalKeyboard;
}

async function openPortal({ DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR }: NodeJS.ProcessEnv): Promise<Bus> {
  let bus: Bus | undefined;
  try {
    bus = new Bus(DBUS_SESSION_BUS_ADDRESS || `unix:path=${XDG_RUNTIME_DIR}/bus`);
    await bus.property(PORTAL, REMOTE_DESKTOP, 'version');
    await bus.closeWith(PORTAL[0]);
    return bus;
  } catch (error) {
    bus?.close();
    throw new DaError(
      'UNSUPPORTED',
      `this Wayland desktop offers neither screencopy nor the RemoteDesktop portal (${messageOf(error)})`,
      'Install xdg-desktop-portal-gnome or xdg-desktop-portal-kde, or start the server with --headless.',
    );
  }
}

async function capture(session: Session, frame: Frame): Promise<void> {
  for (const { id, area } of (await session.arrange()).outputs) {
    if (intersection(area, frame.area))
      await session.shared.get(id)?.stream.withImage((image) => drawImage(image, area, frame));
  }
}

/**
 * GNOME and KDE, through the portals. One driver asks for consent once, on first use. A refusal or the end of the
 * sharing ends the driver, so that the next call asks anew.
 */
export async function drivePortal(compositor: Compositor): Promise<Driver> {
  loadPipeWire();
  const bus = await openPortal(compositor.environment);
  const watchers = new Set<(area: Rect) => void>();
  let asking: Promise<Access> | undefined;
  let granted: Access | undefined;
  let isRefusalTold = false;

  async function ask(): Promise<Access> {
    const session = await Session.open(compositor, bus, await askConsent(bus));
    granted = { session, pointer: new PortalPointer(session), keyboard: new PortalKeyboard(session, windows) };
    for (const { id, area } of (await session.arrange()).outputs) {
      session.shared.get(id)?.stream.on('picture', () => {
        for (const watcher of watchers) watcher(area);
      });
    }
    return granted;
  }

  async function access(): Promise<Access> {
    if (granted) return granted;
    asking ??= ask();
    const answer = await within(DIALOG_WAIT_MS, asking).catch((error: unknown) => {
      isRefusalTold = true;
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

  async function clipboard(): Promise<Clipboard> {
    const { session } = await access();
    session.require('keyboard');
    if (session.selection) return textClipboard(session.selection);
    throw new DaError(
      'UNSUPPORTED',
      'this desktop gives no access to its clipboard',
      'Use another tool for this step.',
    );
  }

  const windows: PortalWindows = new PortalWindows(compositor, access);
  return {
    screen: {
      displays: async () => (await (await access()).session.arrange()).displays(),
      capture: async (frame) => capture((await access()).session, frame),
      watch(onChange) {
        watchers.add(onChange);
        return () => watchers.delete(onChange);
      },
    },
    pointer: {
      get isHidden() {
        return granted?.pointer.isHidden ?? true;
      },
      position: async () => (await access()).pointer.position(),
      move: async (to) => (await access()).pointer.move(to),
      press: async (button) => (await access()).pointer.press(button),
      scroll: async (dx, dy) => (await access()).pointer.scroll(dx, dy),
    },
    keyboard: {
      hold: async (keys) => (await access()).keyboard.hold(keys),
      type: async (pieces) => (await access()).keyboard.type(pieces),
    },
    windows,
    clipboard: {
      read: async () => (await clipboard()).read(),
      write: async (text) => (await clipboard()).write(text),
    },
    checkPermissions() {
      if (!granted)
        throw new DaError('PERMISSION_DENIED', 'the screen is not shared yet', "Answer the desktop's dialog.");
      granted.session.require('pointer');
      granted.session.require('keyboard');
      return 'the portal shares the screen, the pointer and the keyboard';
    },
    isAlive: () => bus.isOpen && !isRefusalTold && !granted?.session.hasEnded,
    close() {
      granted?.session.close();
      // The portal ends the session, and any dialog, when its caller leaves the bus.
      bus.close();
      return windows.close();
    },
  };
}
