// A VNC desktop. Its viewer's input comes from devices of their own, apart from XTEST's, so the viewer can play a person.
import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { firstLine } from '../../desktops/processes.ts';
import { X11Desktop } from '../../desktops/x11.ts';

export const KEYSYMS = { ctrl: 0xffe3, alt: 0xffe9, shift: 0xffe1, escape: 0xff1b, enter: 0xff0d };

export async function startWithPerson() {
  const desktop = new X11Desktop({ DBUS_SESSION_BUS_ADDRESS: 'disabled:', NO_AT_BRIDGE: '1' });
  onTestFinished(() => desktop.stop());
  const socket = join(desktop.home, 'vnc');
  const flags = '-displayfd 3 -geometry 1280x720 -rfbport -1 -SecurityTypes None -nolisten tcp'.split(' ');
  const server = desktop.open(['Xtigervnc', ...flags, '-rfbunixpath', socket], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  desktop.env.DISPLAY = `:${await firstLine(server.stdio[3])}`;
  await desktop.startOpenbox();
  const viewer = connect(socket).on('error', () => undefined);
  for (const answer of ['RFB 003.008\n', '\x01', '\x01']) {
    await once(viewer, 'data');
    viewer.write(answer, 'latin1');
  }
  await once(viewer, 'data');
  const key = (keysym: number, isDown: boolean) =>
    viewer.write(Buffer.from([4, Number(isDown), 0, 0, 0, 0, keysym >> 8, keysym & 0xff]));
  const person = {
    key,
    press(...keysyms: number[]) {
      for (const keysym of keysyms) key(keysym, true);
      for (const keysym of keysyms.toReversed()) key(keysym, false);
    },
    move: (x: number, y: number) => viewer.write(Buffer.from([5, 0, x >> 8, x & 0xff, y >> 8, y & 0xff])),
  };
  return { desktop, person };
}
