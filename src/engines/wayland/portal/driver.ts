import { DaError } from '../../../base/errors.ts';
import type { Frame } from '../../../base/frame.ts';
import { intersection, type Rect } from '../../../base/geometry.ts';
import type { Clipboard } from '../../../desktop/engine.ts';
import type { Compositor, Driver } from '../compositor.ts';
import { drawImage } from '../image.ts';
import { textClipboard } from '../selection.ts';
import { PortalKeyboard } from './keyboard.ts';
import { PortalPointer } from './pointer.ts';
import type { Session } from './session.ts';
import { Sharing } from './sharing.ts';
import { PortalWindows } from './windows.ts';

async function capture(session: Session, frame: Frame): Promise<void> {
  for (const { id, area } of (await session.arrange()).outputs) {
    if (intersection(area, frame.area))
      await session.shared.get(id)?.stream.withImage((image) => drawImage(image, area, frame));
  }
}

/** GNOME and KDE, through the portals. */
export function drivePortal(compositor: Compositor): Driver {
  const watchers = new Set<(area: Rect) => void>();
  const sharing = new Sharing(compositor, async (session) => {
    for (const { id, area } of (await session.arrange()).outputs) {
      session.shared.get(id)?.stream.on('picture', () => {
        for (const watcher of watchers) watcher(area);
      });
    }
    return { session, pointer: new PortalPointer(session), keyboard: new PortalKeyboard(session, windows) };
  });
  const access = sharing.access.bind(sharing);

  async function clipboard(): Promise<Required<Clipboard>> {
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
      isHidden: true,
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
      isSecret: async () => (await clipboard()).isSecret(),
      write: async (text) => (await clipboard()).write(text),
    },
    checkPermissions() {
      const { granted } = sharing;
      if (!granted)
        throw new DaError('PERMISSION_DENIED', 'the screen is not shared yet', "Answer the desktop's dialog.");
      granted.session.require('pointer');
      granted.session.require('keyboard');
      return 'the portal shares the screen, the pointer and the keyboard';
    },
    close() {
      sharing.close();
      return windows.close();
    },
  };
}
