import type { Client } from '../desktop/client.ts';
import type { Engine } from '../desktop/engine.ts';
import type { Services } from '../tools/tool.ts';
import type { Hook } from './hook.ts';

/** Tells each client, once, where the private desktop's home is, and that the desktop it knew has died. */
export function desktopNotesHook({ settings, desktop }: Services): Hook {
  /** The desktop that each client last called on. */
  const lastUsed = new WeakMap<Client, Engine>();
  const knowsHome = new WeakSet<Client>();
  const isTemporary = settings.headlessHome === 'temporary';
  let current: Engine | undefined;
  return {
    wrapEngine(engine) {
      current = engine;
      return engine;
    },
    admit({ client, parent, notes }) {
      const known = lastUsed.get(client);
      if (parent || !known?.privateDesktop || known.isAlive()) return;
      lastUsed.delete(client);
      notes.push(
        'The private desktop died and was replaced by an empty one: its windows and unsaved work are gone. ' +
          `Files saved in its home, ${known.privateDesktop.home}, are still there.`,
      );
    },
    async before({ client, parent, notes, checked }) {
      if (checked?.effect !== 'launches' || knowsHome.has(client)) return;
      const { privateDesktop } = await desktop.engine();
      knowsHome.add(client);
      const lifetime = isTemporary ? 'is removed when the server ends' : 'is kept';
      if (privateDesktop)
        (parent?.notes ?? notes).push(`This desktop's home is ${privateDesktop.home}, which ${lifetime}.`);
    },
    after({ client }) {
      if (current?.isAlive() && !lastUsed.has(client)) lastUsed.set(client, current);
    },
  };
}
