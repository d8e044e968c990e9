import type { Extensions } from 'x11';
import { parseChord } from '../../desktop/input/keys.ts';
import { keysymsOfKey } from '../linux/keysyms.ts';
import type { Connection } from './connection.ts';
import type { Devices } from './devices.ts';
import { CAPS_LOCK, Keymap, NUM_LOCK } from './keymap.ts';

const GRAB_KEY = 33;
const UNGRAB_KEY = 34;
const ASYNCHRONOUS = 1;
const LOCK_STATES = [0, CAPS_LOCK, NUM_LOCK, CAPS_LOCK | NUM_LOCK];

/**
 * Listens in two ways. Raw events from real keyboards reach every server, even while a menu has the keyboard. A passive
 * grab, which only one server can hold, keeps the chord from the focused program and also hears remote-control programs.
 */
export async function watchHotkey(
  x: Connection,
  xkb: Extensions['xkb'],
  devices: Devices | undefined,
  chord: string,
  onPress: () => void,
): Promise<() => void> {
  const keymap = await Keymap.read(x, xkb);
  const keycodes = parseChord(chord).map((key) => keymap.keycodesOf(keysymsOfKey(key)));
  const masks = keycodes.slice(0, -1).map(([keycode]) => keymap.maskOf([keycode]));
  const modifiers = masks.reduce((all, mask) => all | mask, 0);
  const lastKeys = keycodes[keycodes.length - 1];
  // Without one of its modifiers, the chord would be one that people press for other reasons.
  if (lastKeys.length === 0 || masks.includes(0)) throw new Error('the keyboard layout lacks one of its keys');

  const stopRaw = devices?.onKeys((down) => {
    if (lastKeys.some((key) => down.includes(key)) && (keymap.maskOf(down) & modifiers) === modifiers) onPress();
  });
  const stopGrabbed = x.onEvent(
    ({ name, keycode = 0 }) => name === 'KeyPress' && lastKeys.includes(keycode) && onPress(),
  );
  function eachGrab(send: (keycode: number, body: Buffer) => void): void {
    for (const keycode of lastKeys) {
      for (const locks of LOCK_STATES) {
        const body = Buffer.from([0, 0, 0, 0, modifiers | locks, 0, keycode, ASYNCHRONOUS, ASYNCHRONOUS, 0, 0, 0]);
        body.writeUInt32LE(x.root);
        send(keycode, body);
      }
    }
  }
  eachGrab((_, body) => x.sendRaw(GRAB_KEY, 0, body));
  await x.sync();
  return () => {
    stopRaw?.();
    stopGrabbed();
    if (x.isAlive) eachGrab((keycode, body) => x.sendRaw(UNGRAB_KEY, keycode, body.subarray(0, 8)));
  };
}
