import { DaError } from '../base/errors.ts';
import { intersection } from '../base/geometry.ts';
import type { StopWatching } from '../desktop/engine.ts';
import { resolveScope, type Scope, type ScopeArguments } from '../desktop/scope.ts';
import { waitUntil } from '../desktop/waiting.ts';
import type { Context } from './tool.ts';

/** Probes a scope whenever its pixels change. The scope is found anew each time, as a window may move. */
export async function waitOnScreen<T>(
  { desktop, signal }: Context,
  args: ScopeArguments & { timeoutMs: number; intervalMs?: number },
  probe: (scope: Scope) => Promise<T | undefined>,
  whenWindowIsMissing: (error: DaError) => T | undefined = (error) => {
    throw error;
  },
): Promise<T | undefined> {
  const screen = await desktop.need('screen');
  let scope: Scope | undefined;
  const watch = (onChange: () => void): StopWatching | undefined =>
    screen.watch?.((changed) => (!scope?.area || intersection(scope.area, changed)) && onChange());
  return waitUntil({ timeoutMs: args.timeoutMs, intervalMs: args.intervalMs, signal, watch }, async () => {
    scope = undefined;
    try {
      scope = await resolveScope(desktop, args);
    } catch (error) {
      if (error instanceof DaError && error.code === 'NOT_FOUND') return whenWindowIsMissing(error);
      throw error;
    }
    return probe(scope);
  });
}
