// How `watch` and other desktops' pages find a server's live view: by an entry in the user's list of running servers.
import * as z from 'zod';
import { tryParseJson } from '../base/json.ts';
import { runningServers } from '../safety/person/registry.ts';

const addressesSchema = z.object({ view: z.url(), control: z.url() });
export type Addresses = z.output<typeof addressesSchema>;

export interface WatchableDesktop extends Addresses {
  readonly name: string;
  readonly isPaused: boolean;
}

/** This user's private desktops that have a live view, oldest first. */
export function watchableDesktops(): WatchableDesktop[] {
  return runningServers().flatMap(({ liveView, pid, calls, pausedFor }) => {
    const addresses = addressesSchema.safeParse(tryParseJson(liveView ?? '')).data;
    const clients = [...new Set(calls.map(({ client }) => client))].join(', ');
    const name = `Server ${pid}${clients && ` for ${clients}`}`;
    return addresses ? { ...addresses, name, isPaused: pausedFor !== undefined } : [];
  });
}
