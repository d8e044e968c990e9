// Tells the person that an agent is at work: by a tray icon (StatusNotifierItem) where the desktop has a tray, and
// otherwise by a notification (the Desktop Notifications specification).

import { NAME } from '../../base/product.ts';
import type { Address } from './dbus-message.ts';
import { DesktopBus, sessionBusAddress } from './desktop-bus.ts';

const WATCHER: Address = ['org.kde.StatusNotifierWatcher', '/StatusNotifierWatcher'];
const NOTIFICATIONS: Address = ['org.freedesktop.Notifications', '/org/freedesktop/Notifications'];
const ICON_NAME = 'input-mouse';
const ICON_SIZE = 32;
/** A notification covers part of the screen, so it shows only briefly, and again now and then during a long task. */
const BANNER_MS = 5000;
const REMINDER_MS = 120_000;
/** It may take this long to fade. */
const FADE_MS = 1000;

/** A notification that may be on the screen now. */
export interface Banner {
  /** The program that draws it. */
  readonly pid: number | undefined;
  dismiss(): Promise<void>;
}

export interface DesktopNotice {
  /** Undefined for a tray icon, and once the notification has gone. */
  banner(): Banner | undefined;
  remove(): Promise<void>;
}

/** An orange disc with a white stop square, as ARGB rows. */
function iconPixels(): Buffer {
  const pixels = Buffer.alloc(4 * ICON_SIZE ** 2);
  const middle = (ICON_SIZE - 1) / 2;
  for (let at = 0; at < ICON_SIZE ** 2; at++) {
    const dx = Math.abs((at % ICON_SIZE) - middle);
    const dy = Math.abs(Math.floor(at / ICON_SIZE) - middle);
    if (Math.hypot(dx, dy) <= middle)
      pixels.writeUInt32BE(Math.max(dx, dy) < ICON_SIZE / 5 ? 0xffffffff : 0xffe8590c, 4 * at);
  }
  return pixels;
}

/** The tray removes the icon when its connection closes. */
async function showTrayIcon(bus: DesktopBus, text: string, onStop: () => void): Promise<DesktopNotice> {
  if (!(await bus.property<boolean>(WATCHER, WATCHER[0], 'IsStatusNotifierHostRegistered')))
    throw new Error('no tray shows icons');
  const { default: dbus } = await import('dbus-native');
  const icon = [[ICON_SIZE, ICON_SIZE, iconPixels()]];
  const fixed = (type: string, value: unknown) => ({ type, access: 'read', value }) as const;
  const item = dbus.defineInterface({
    name: 'org.kde.StatusNotifierItem',
    methods: { Activate: { in: { x: 'i', y: 'i' }, handler: () => onStop() } },
    properties: {
      Id: fixed('s', NAME),
      Category: fixed('s', 'ApplicationStatus'),
      Status: fixed('s', 'Active'),
      Title: fixed('s', text),
      IconName: fixed('s', ''),
      IconPixmap: fixed('a(iiay)', icon),
      ToolTip: fixed('(sa(iiay)ss)', ['', [], text, 'Clicking this icon stops it too.']),
      ItemIsMenu: fixed('b', false),
      // GNOME's extension shows no item that lacks this property. The path says that there is no menu.
      Menu: fixed('o', '/NO_DBUSMENU'),
    },
  });
  await bus.raw.export('/StatusNotifierItem', item);
  await bus.call(WATCHER, `${WATCHER[0]}.RegisterStatusNotifierItem`, 's', bus.raw.name);
  return { banner: () => undefined, remove: async () => bus.close() };
}

/** It has no button, since an agent's click must not land on one. */
async function showNotification(bus: DesktopBus, text: string): Promise<DesktopNotice> {
  const { default: dbus } = await import('dbus-native');
  await bus.start(NOTIFICATIONS[0]);
  const pid = await bus.pidOf(NOTIFICATIONS[0]);
  const hints = ['transient', 'suppress-sound'].map((name) => [name, new dbus.Variant('b', true)]);
  let id = Promise.resolve(0);
  let shownUntil = 0;
  function notify(): Promise<number> {
    shownUntil = performance.now() + BANNER_MS + FADE_MS;
    const body = [NAME, 0, ICON_NAME, NAME, text, [], hints, BANNER_MS];
    id = bus.call(NOTIFICATIONS, `${NOTIFICATIONS[0]}.Notify`, 'susssasa{sv}i', ...body);
    return id;
  }
  async function dismiss(): Promise<void> {
    if (performance.now() > shownUntil) return;
    shownUntil = 0;
    // The person may have closed it already.
    await id
      .then((shown) => bus.call(NOTIFICATIONS, `${NOTIFICATIONS[0]}.CloseNotification`, 'u', shown))
      .catch(() => undefined);
  }
  await notify();
  const reminder = setInterval(() => notify().catch(() => undefined), REMINDER_MS).unref();
  return {
    banner: () => (performance.now() < shownUntil ? { pid, dismiss } : undefined),
    async remove() {
      clearInterval(reminder);
      await dismiss();
      bus.close();
    },
  };
}

/** Throws if the desktop has neither a tray nor a notification service. */
export async function showDesktopNotice(
  environment: NodeJS.ProcessEnv,
  text: string,
  onStop: () => void,
): Promise<DesktopNotice> {
  const bus = await DesktopBus.open(sessionBusAddress(environment));
  if (!bus) throw new Error('the desktop has no session bus');
  try {
    return await showTrayIcon(bus, text, onStop).catch(() => showNotification(bus, text));
  } catch (error) {
    bus.close();
    throw error;
  }
}
