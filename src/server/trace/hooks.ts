import type { Call } from '../../tools/tool.ts';
import type { Hook, HookServices } from '../hook.ts';
import type { EndRecord } from './recorder.ts';

/** Records every call, if the settings ask for a trace. */
export function traceHooks(services: HookServices): Hook[] {
  const { trace } = services.settings;
  if (!trace) return [];
  const recorder = import('./recorder.ts').then(({ Recorder }) => new Recorder(trace, services, services.log));
  const records = new WeakMap<Call, Promise<EndRecord>>();
  function recordOf(call: Call, isAction: boolean): Promise<EndRecord> {
    const record =
      records.get(call) ?? recorder.then((open) => open.begin(services.secrets.mask(call.name), call.given, isAction));
    records.set(call, record);
    return record;
  }
  return [
    {
      before: async (call) => void (await recordOf(call, call.checked?.effect === 'acts')),
      after: (call, outcome) => void recordOf(call, false).then((end) => end(outcome)),
      close: async () => (await recorder).close(),
    },
  ];
}
