import type { Keyboard } from '../../desktop/engine.ts';
import { isModifier, type Key, type KeyName } from '../../desktop/input/keys.ts';
import type { Robot } from './robot.ts';
import type { Checks } from './x11-checks.ts';

const MODIFIERS: Partial<Record<KeyName, string>> = { Control: 'control', Shift: 'shift', Alt: 'alt', Meta: 'command' };
/** The keys that robotjs has on every system, and every layout too. */
const NAMES: Partial<Record<KeyName, string>> = {
  ...MODIFIERS,
  Enter: 'enter',
  Tab: 'tab',
  Escape: 'escape',
  Backspace: 'backspace',
  Delete: 'delete',
  Home: 'home',
  End: 'end',
  PageUp: 'pageup',
  PageDown: 'pagedown',
  ArrowLeft: 'left',
  ArrowUp: 'up',
  ArrowRight: 'right',
  ArrowDown: 'down',
};

function nameOf(key: Key): string | undefined {
  if ('name' in key) return NAMES[key.name];
  if ('functionKey' in key) return key.functionKey <= 12 ? `f${key.functionKey}` : undefined;
  // It would leave out the Shift that a digit or a sign needs in some layouts.
  return 'character' in key && /^[a-z ]$/.test(key.character) ? key.character.replace(' ', 'space') : undefined;
}

async function* startingWith(piece: string, rest: AsyncIterable<string>): AsyncGenerator<string> {
  yield piece;
  yield* rest;
}

/** `system` does what robotjs cannot, or would do wrongly. */
export function robotKeyboard(robot: Robot, checks: Checks, system: Keyboard): Keyboard {
  // On macOS a key carries the modifiers that are down with it.
  const flagsBefore = (names: readonly string[], place: number): string[] =>
    process.platform === 'darwin'
      ? names.slice(0, place).filter((name) => Object.values(MODIFIERS).includes(name))
      : [];
  return {
    async hold(keys) {
      if (!checks.holdsModifiers && keys.every(isModifier)) return system.hold(keys);
      const names = keys.flatMap((key) => nameOf(key) ?? []);
      const letters = names.filter((name) => name.length === 1).join('');
      if (!(await checks.types(letters)) || names.length < keys.length) return system.hold(keys);
      let down = 0;
      const release = async (): Promise<void> => {
        while (down-- > 0) await robot.call('keyToggle', names[down], 'up', flagsBefore(names, down));
      };
      try {
        for (; down < names.length; down++)
          await robot.call('keyToggle', names[down], 'down', flagsBefore(names, down));
      } catch (error) {
        await release();
        throw error;
      }
      return release;
    },
    async type(pieces) {
      const rest = pieces[Symbol.asyncIterator]();
      for (let next = await rest.next(); !next.done; next = await rest.next()) {
        const piece = next.value;
        // The system engine gets all the remaining text at once, because it may remap the keyboard for each call.
        if (!(await checks.types(piece)))
          return system.type(startingWith(piece, { [Symbol.asyncIterator]: () => rest }));
        for (const run of piece.match(/[\t\n]|[^\t\n]+/g) ?? []) {
          const key = { '\t': 'tab', '\n': 'enter' }[run];
          await (key ? robot.call('keyTap', key) : robot.call('typeString', run));
        }
      }
    },
  };
}
