import type { Connection } from './connection.ts';
import { monitorReader, openRandr } from './monitors.ts';

/** XWayland has an extension of its name from version 23.1. Before that, it named its outputs after itself. */
export async function isXWayland(x: Connection): Promise<boolean> {
  const [{ present }, monitors] = await Promise.all([
    x.ask<{ present: number }>((callback) => x.client.QueryExtension('XWAYLAND', callback)),
    openRandr(x).then((randr) => monitorReader(x, randr)()),
  ]);
  return Boolean(present) || monitors.some(({ name }) => name.startsWith('XWAYLAND'));
}
