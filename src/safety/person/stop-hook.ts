import { DaError, messageOf } from '../../base/errors.ts';
import { guarded } from '../../base/guarded.ts';
import type { Engine, Programs } from '../../desktop/engine.ts';
import { STOP_HOTKEY } from '../../desktop/person.ts';
import type { Hook } from '../../server/hook.ts';
import type { Call, Services } from '../../tools/tool.ts';
import { controlOf } from './control.ts';
import { guardInput } from './input-guard.ts';
import { LAUNCHED_MARK } from './resuming.ts';

const MAX_LISTED_CLIENTS = 8;
const MAX_CLIENT_NAME = 60;

/** A look that is also saved to a file changes something too. */
function isAction({ checked }: Call): boolean {
  if (!checked) return false;
  const { effect, tool, args } = checked;
  return effect !== 'reads' || (tool.writingArguments ?? []).some((name) => args[name] !== undefined);
}

function withLaunchesMarked(engine: Engine): Engine {
  const { programs } = engine;
  if (!programs) return engine;
  const launch: Programs['launch'] = (command, options) =>
    programs.launch({ ...command, env: { ...command.env, [LAUNCHED_MARK]: '1' } }, options);
  return { ...engine, programs: guarded(programs, {}, { launch }) };
}

/** Refuses and aborts actions while the server is paused, listens for the hotkey, and keeps `status` informed. */
export function stopHook(services: Services): Hook {
  const control = controlOf(services);
  const { registration } = control;
  if (services.settings.transport === 'http') registration.update({ args: process.argv.slice(2) });
  return {
    wrapEngine(engine) {
      registration.update({ desktop: engine.id, isPrivate: engine.privateDesktop !== undefined });
      const marked = withLaunchesMarked(engine);
      // On a private desktop, the live view sends the person's own input through the engine during a pause.
      if (engine.privateDesktop) return marked;
      // The engine stops listening when it closes.
      engine.person
        ?.watchHotkey?.(STOP_HOTKEY, () => control.stopAll())
        .catch((error) => services.log('warn', `${STOP_HOTKEY} will not stop this server: ${messageOf(error)}`));
      // A tool that is slow to notice that it was aborted still sends nothing more.
      return guardInput(marked, () => control.requireRunning(true));
    },
    admit(call) {
      if (isAction(call)) control.admit(call);
    },
    before(call) {
      if (isAction(call)) control.requireRunning();
    },
    after(call, outcome) {
      control.dismiss(call);
      if (!call.checked) return;
      const client = (call.client.name ?? call.client.id).slice(0, MAX_CLIENT_NAME);
      const last = {
        client,
        tool: call.checked.tool.name,
        outcome: outcome instanceof DaError ? outcome.code : 'ok',
        at: Date.now(),
      };
      const others = registration.record.calls.filter((each) => each.client !== client);
      registration.update({ calls: [last, ...others].slice(0, MAX_LISTED_CLIENTS) });
    },
    close: async () => control.close(),
  };
}
