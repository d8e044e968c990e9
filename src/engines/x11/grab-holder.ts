// A client that grabs the keyboard gets every key, whichever window has the focus. X11 has no request that names it.

import type { Extensions } from 'x11';
import { within } from '../../base/async.ts';
import { Connection } from './connection.ts';
import { KEY_PRESS, KEY_RELEASE, UNUSED_KEYCODE } from './keymap.ts';

const GRAB_KEYBOARD = 31;
const ASYNCHRONOUS = 1;
const ALREADY_GRABBED = 1;
const ALL_CLIENTS = 3;
const CHANGE_PROPERTY = 18;
const FROM_SERVER = 0;
const FROM_CLIENT = 1;
const START_OF_DATA = 4;
const TRACE_LIMIT_MS = 500;

/**
 * Gives a test of whether another client has grabbed the keyboard. It asks for a grab on a window that is not mapped.
 * The server refuses that either way, so no program notices, but the reason tells the two cases apart.
 */
export function grabTest(x: Connection): () => Promise<boolean> {
  let window: number | undefined;
  return async () => {
    if (window === undefined) {
      window = x.client.AllocID();
      x.client.CreateWindow(window, x.root, 0, 0, 1, 1);
    }
    const body = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, ASYNCHRONOUS, ASYNCHRONOUS, 0, 0]);
    body.writeUInt32LE(window);
    return (await x.askStatus(GRAB_KEYBOARD, body)) === ALREADY_GRABBED;
  };
}

/**
 * Taps a key that means nothing, and sees with the RECORD extension which client gets it. The answer is as
 * `Connection.clientOf` gives it, and undefined if the server cannot tell.
 */
export async function traceKeys(
  x: Connection,
  xtest: Extensions['xtest'],
  authorityFile: string | undefined,
): Promise<number | undefined> {
  // A connection that records can do nothing else.
  const line = await Connection.open(x.name, authorityFile);
  try {
    const record = await line.extension('record');
    if (!record) return undefined;
    const context = line.client.AllocID();
    const userTime = await x.atom('_NET_WM_USER_TIME');
    // RECORD does not show XInput 2 events, which GTK takes. But GTK answers each key by noting its time in a property.
    const ranges = [
      {
        deliveredEvents: { first: KEY_RELEASE, last: KEY_RELEASE },
        coreRequests: { first: CHANGE_PROPERTY, last: CHANGE_PROPERTY },
      },
    ];
    record.CreateContext(context, 0, [ALL_CLIENTS], ranges);
    const traced = new Promise<number>((resolve) =>
      record.EnableContext(
        context,
        ({ category, xidBase, data }) => {
          if (category === FROM_SERVER || (category === FROM_CLIENT && data.readUInt32LE(8) === userTime))
            resolve(xidBase);
          if (category !== START_OF_DATA) return;
          for (const type of [KEY_PRESS, KEY_RELEASE]) xtest.FakeInput(type, UNUSED_KEYCODE, 0, 0, 0, 0);
          // The server sends what it has recorded only along with other output.
          x.sync()
            .then(() => x.sync())
            .catch(() => undefined);
        },
        () => true,
      ),
    );
    return await within(TRACE_LIMIT_MS, traced);
  } finally {
    line.close();
  }
}
