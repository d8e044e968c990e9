// Finds the processes whose windows are the client's own. Under tmux or screen, the terminal is no ancestor of ours: the
// multiplexer's server is a daemon, and the terminal runs only the program that is attached to it.

import { ancestorPids, nameOf, terminalsOf, userPids } from './processes.ts';

const MULTIPLEXER = /^(tmux|screen)\b/i;
/** The person can detach and attach from another terminal at any time. */
const ATTACHED_MS = 1000;
const MAX_NESTING = 3;

const isMultiplexer = (pid: number): boolean => MULTIPLEXER.test(nameOf(pid) ?? '');

/** A multiplexer's server has the terminal of each attached program open, in order to draw on it. */
function throughMultiplexers(ancestors: readonly number[], depth = 0): number[] {
  const at = ancestors.findIndex(isMultiplexer);
  if (at < 0 || depth === MAX_NESTING) return [...ancestors];
  const terminals = terminalsOf(ancestors[at]);
  const attached = userPids().filter(
    (pid) => pid !== ancestors[at] && isMultiplexer(pid) && terminalsOf(pid).some((path) => terminals.includes(path)),
  );
  const hosts = attached.flatMap((pid) => throughMultiplexers(ancestorPids(pid).slice(1), depth + 1));
  return [...new Set([...ancestors.slice(0, at + 1), ...hosts, ...ancestors.slice(at + 1)])];
}

/** Gives `Programs.ancestors`: our parent and so on, and past a multiplexer the terminals that show it. */
export function clientProcesses(): () => readonly number[] {
  const ancestors = ancestorPids();
  if (!ancestors.some(isMultiplexer)) return () => ancestors;
  let known = { pids: ancestors, until: 0 };
  return () => {
    if (performance.now() > known.until)
      known = { pids: throughMultiplexers(ancestors), until: performance.now() + ATTACHED_MS };
    return known.pids;
  };
}
