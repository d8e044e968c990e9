// `stop`, `resume` and `status`.

import { NAME } from '../base/product.ts';
import { STOP_HOTKEY } from '../desktop/person.ts';
import { ancestorPids, environmentOf, nameOf } from '../engines/linux/processes.ts';
import { runningServers, type ServerRecord } from '../safety/person/registry.ts';
import { isStartedByAgent } from '../safety/person/resuming.ts';
import { StopFile } from '../safety/person/stop-file.ts';

function ago(time: number): string {
  const seconds = Math.max(0, Math.round((Date.now() - time) / 1000));
  if (seconds < 120) return `${seconds} s ago`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min ago` : `${Math.round(seconds / 3600)} h ago`;
}

export function stop(): number {
  new StopFile().stop();
  console.log(`Stopped. No server of yours, running or yet to start, will act until you run "${NAME} resume".`);
  return 0;
}

export function resume(): number {
  const stopFile = new StopFile();
  if (stopFile.since() === undefined) {
    console.log('Nothing is stopped.');
    return 0;
  }
  // Without /proc, this finds only the parent, and none of its environment.
  const ancestors = ancestorPids();
  if (isStartedByAgent({ ancestors, environments: [process.env, ...ancestors.map(environmentOf)] }))
    throw new Error(
      'an agent started this command or its terminal, so it cannot resume. Use a terminal that you opened.',
    );
  stopFile.resume();
  console.log('Resumed. Agents can act again.');
  return 0;
}

/** A client chooses its own name, which must not be able to steer the terminal. */
const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cf}]/gu, '?');

function describe({ pid, version, startedAt, desktop, isPrivate, pausedFor, calls }: ServerRecord): string[] {
  const place = desktop === undefined ? 'no desktop in use' : `${isPrivate ? 'private desktop' : 'desktop'} ${desktop}`;
  // Until its client has made a call, a server is known only by the program that started it.
  const parent = nameOf(ancestorPids(pid)[1] ?? 0);
  return [
    `Server ${pid} (${version}), started ${ago(startedAt)}${parent ? ` by ${parent}` : ''}, ${place}${pausedFor ? `, paused: ${pausedFor}` : ''}`,
    ...calls.map(({ client, tool, outcome, at }) => `  ${client}: ${tool} (${outcome}), ${ago(at)}`),
    ...(calls.length === 0 ? ['  No calls yet'] : []),
  ].map(printable);
}

export function status(asJson: boolean): number {
  const stoppedAt = new StopFile().since();
  // The live view's address lets its holder operate the desktop, so only `watch` prints it.
  const servers = runningServers().map(({ liveView, ...server }) => server);
  const lines = [
    stoppedAt === undefined
      ? `Agents may act. "${NAME} stop" or ${STOP_HOTKEY} stops them.`
      : `Stopped ${ago(stoppedAt)}. "${NAME} resume" lets agents act again.`,
    ...(servers.length === 0 ? ['No server is running.'] : servers.flatMap(describe)),
  ];
  console.log(asJson ? JSON.stringify({ stopped: stoppedAt !== undefined, servers }) : lines.join('\n'));
  return 0;
}
