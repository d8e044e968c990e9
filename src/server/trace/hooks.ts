import { controlOf } from '../../safety/person/control.ts';
import type { Call, Services } from '../../tools/tool.ts';
import type { Hook } from '../hook.ts';
import type { CallStart } from './recorder.ts';

/** Records every call, if the settings ask for a trace. */
export function traceHooks(services: Services): Hook[] {
  const { trace } = services.settings;
  if (!trace) return [];
  // What a person does after taking over, such as typing a password, stays out of the trace.
  const isTakenOver = (): boolean => controlOf(services).registration.record.pausedFor !== undefined;
  const recorder = import('./recorder.ts').then(({ Recorder }) => new Recorder(trace, services, isTakenOver));
  const starts = new WeakMap<Call, CallStart>();
  return [
    {
      before: async (call) => void starts.set(call, await (await recorder).begin(call)),
      after: (call, outcome) => void recorder.then((open) => open.end(call, outcome, starts.get(call))),
      close: async () => (await recorder).close(),
    },
  ];
}
