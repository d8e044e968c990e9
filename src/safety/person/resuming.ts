// Only the person ends a stop. A `resume` that an agent has arranged, at once or for later, is refused.

import { runningServers } from './registry.ts';

/** Set for every program that an agent launches, and so for all that those programs start. */
export const LAUNCHED_MARK = 'LAUNCHED_BY_DA_MCP';

export interface Caller {
  /** The environments of the command and of those of its ancestors that can be read. */
  readonly environments: readonly NodeJS.ProcessEnv[];
  readonly ancestors: readonly number[];
}

/**
 * Whether the command descends from a server, or from a program that a server launched and that is no longer its child.
 */
export function isStartedByAgent({ environments, ancestors }: Caller): boolean {
  return (
    environments.some((environment) => environment[LAUNCHED_MARK] !== undefined) ||
    runningServers().some(({ pid }) => ancestors.includes(pid))
  );
}
