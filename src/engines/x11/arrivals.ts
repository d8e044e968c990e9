import type { Connection } from './connection.ts';
import type { WindowEvents } from './window-events.ts';

/** An idle server stops listening after this long, so that other programs' windows do not wake it. */
const LISTEN_MS = 30_000;
/** Another round trip would take about this long itself, and so would bring nothing newer. */
const JUST_ANSWERED_MS = 0.5;

/** Gives a counter that rises whenever a window or a popup may have appeared. Reading it costs at most one round trip. */
export function arrivalCounter(x: Connection, events: WindowEvents): () => Promise<number> {
  let count = 0;
  let properties: readonly number[] | undefined;
  let expiry: NodeJS.Timeout | undefined;

  function listen(): NodeJS.Timeout {
    // Anything may have appeared while nobody listened.
    count++;
    const stop = events.listen(({ name, atom = 0 }) => {
      if (
        name === 'MapNotify' ||
        name === 'ReparentNotify' ||
        (name === 'PropertyNotify' && properties?.includes(atom))
      )
        count++;
    });
    return setTimeout(() => {
      expiry = undefined;
      if (x.isAlive) stop();
    }, LISTEN_MS).unref();
  }

  return async () => {
    // A window that changes its class, as LibreOffice's does, has become another program's.
    properties ??= await Promise.all([x.atom('_NET_CLIENT_LIST'), x.atom('WM_CLASS')]);
    const wasListening = expiry !== undefined;
    expiry = expiry?.refresh() ?? listen();
    // The X server reports nothing until it has handled the request to listen.
    if (!wasListening || performance.now() - x.lastAnswer > JUST_ANSWERED_MS) await x.sync();
    return count;
  };
}
