// Requests to the window manager (EWMH and ICCCM). Without one, only moving and closing are possible.
import { DaError } from '../../base/errors.ts';
import type { Rect } from '../../base/geometry.ts';
import type { WindowChange } from '../../desktop/engine.ts';
import type { Connection } from './connection.ts';

/** A request from a pager is the user's own wish, which focus-stealing prevention lets through. */
export const FROM_PAGER = 2;
const REMOVE = 0;
const ADD = 1;
const ICONIC = 3;
/** The place is that of the program's own area, whatever the frame. */
const STATIC_GRAVITY = 10;
const ALL_FOUR_NUMBERS = 0xf00;

async function tell(x: Connection, id: number, type: string, data: number[]): Promise<void> {
  x.client.SendClientMessage(x.root, id, await x.atom(type), 32, data);
  await x.sync();
}

export async function placeWindow(x: Connection, id: number, inner: Rect, isManaged: boolean): Promise<void> {
  const numbers = [inner.x, inner.y, Math.max(1, inner.width), Math.max(1, inner.height)] as const;
  const flags = STATIC_GRAVITY | ALL_FOUR_NUMBERS | (FROM_PAGER << 12);
  if (isManaged) return tell(x, id, '_NET_MOVERESIZE_WINDOW', [flags, ...numbers.map((value) => value >>> 0)]);
  x.client.MoveResizeWindow(id, ...numbers);
  await x.sync();
}

/** Not every manager unrolls a window that it activates. */
export async function unshade(x: Connection, id: number): Promise<void> {
  if (await x.lists(id, '_NET_WM_STATE', '_NET_WM_STATE_SHADED'))
    await tell(x, id, '_NET_WM_STATE', [REMOVE, await x.atom('_NET_WM_STATE_SHADED'), 0, FROM_PAGER]);
}

export async function changeWindow(x: Connection, id: number, change: WindowChange, isManaged: boolean): Promise<void> {
  // The manager would kill a program that takes no request to close, with all its other windows.
  if (change === 'close') {
    if (!(await x.lists(id, 'WM_PROTOCOLS', 'WM_DELETE_WINDOW')))
      throw new DaError('UNSUPPORTED', 'this window takes no request to close', "Use the program's own way to quit.");
    const [protocols, close] = await Promise.all([x.atom('WM_PROTOCOLS'), x.atom('WM_DELETE_WINDOW')]);
    x.client.SendClientMessage(id, id, protocols, 32, [close, 0], 0);
    return x.sync();
  }
  if (!isManaged) {
    if (change === 'restore') return;
    throw new DaError('UNSUPPORTED', `no window manager is running to ${change} it`, 'Move or resize it instead.');
  }
  if (change === 'minimize') return tell(x, id, 'WM_CHANGE_STATE', [ICONIC]);
  const [tall, wide, full] = await Promise.all(
    ['MAXIMIZED_VERT', 'MAXIMIZED_HORZ', 'FULLSCREEN'].map((name) => x.atom(`_NET_WM_STATE_${name}`)),
  );
  if (await x.lists(id, '_NET_WM_STATE', '_NET_WM_STATE_HIDDEN')) await tell(x, id, '_NET_ACTIVE_WINDOW', [FROM_PAGER]);
  await unshade(x, id);
  await tell(x, id, '_NET_WM_STATE', [REMOVE, full, 0, FROM_PAGER]);
  await tell(x, id, '_NET_WM_STATE', [change === 'maximize' ? ADD : REMOVE, tall, wide, FROM_PAGER]);
}
