import type { Engine } from '../../desktop/engine.ts';
import { Children } from '../posix/children.ts';
import { Access } from './access.ts';
import { macAccessibility } from './accessibility.ts';
import { createClipboard } from './clipboard.ts';
import { Element } from './element.ts';
import { Events } from './events.ts';
import { loadFrameworks } from './frameworks.ts';
import { createKeyboard } from './keyboard.ts';
import { KnownElements } from './known-elements.ts';
import { Pool } from './objects.ts';
import { createPerson } from './person.ts';
import { createPointer } from './pointer.ts';
import { macPrograms } from './programs.ts';
import { createScreen } from './screen.ts';
import { createWindows } from './windows.ts';

export function connectMac(): Engine {
  const api = loadFrameworks();
  const access = new Access(api);
  const events = new Events(api, access);
  const known = new KnownElements(api);
  const children = new Children();
  const lifetime = new AbortController();
  Pool.run(api, (pool) => Element.system(pool).limited());
  return {
    id: 'macos',
    screen: createScreen(api, access),
    pointer: createPointer(api, access, events),
    keyboard: createKeyboard(api, access, events),
    windows: createWindows(api, access),
    programs: macPrograms(api, children),
    clipboard: createClipboard(api),
    accessibility: macAccessibility(api, access, known),
    person: createPerson(api, events, lifetime.signal),
    checkPermissions: () => access.checkAll(),
    isAlive: () => true,
    async close() {
      lifetime.abort();
      children.close();
      known.close();
      events.close();
    },
  };
}
