import { messageOf } from '../../base/errors.ts';
import { type Person, STOP_HOTKEY } from '../../desktop/person.ts';
import type { Hook } from '../../server/hook.ts';
import type { Services } from '../../tools/tool.ts';
import { controlOf } from './control.ts';
import { disturbs } from './quiet-hook.ts';

const NOTICE = `An AI agent is using this desktop. ${STOP_HOTKEY} stops it.`;
/** The notice comes just after the first action, so that it neither slows that nor covers its target. */
const DELAY_MS = 50;
/** A model thinks between its actions, and the notice stays meanwhile. */
const LINGER_MS = 30_000;

/** Shows the person a notice from an agent's first action until it has done nothing for a while. */
export function noticeHook(services: Services): Hook {
  const running = new Set<number>();
  let person: Person | undefined;
  let shown: Promise<(() => Promise<void>) | undefined> | undefined;
  let delay: NodeJS.Timeout | undefined;
  let expiry: NodeJS.Timeout | undefined;

  function show(): void {
    shown ??= person
      ?.showNotice?.(NOTICE, () => controlOf(services).stopAll())
      .catch((error) => void services.log('debug', `The desktop shows no notice: ${messageOf(error)}`));
  }

  async function remove(): Promise<void> {
    const notice = shown;
    clearTimeout(delay);
    clearTimeout(expiry);
    shown = undefined;
    delay = undefined;
    expiry = undefined;
    await (await notice)?.().catch(() => undefined);
  }

  return {
    wrapEngine(engine) {
      // A notice on a desktop that has gone must not stand in for one on the new desktop.
      if (shown) void remove();
      person = engine.privateDesktop ? undefined : engine.person;
      return engine;
    },
    before(call) {
      if (!disturbs(call)) return;
      running.add(call.id);
      delay ??= setTimeout(show, DELAY_MS).unref();
    },
    after(call) {
      if (!running.delete(call.id)) return;
      expiry = expiry?.refresh() ?? setTimeout(() => running.size === 0 && remove(), LINGER_MS).unref();
    },
    close: remove,
  };
}
