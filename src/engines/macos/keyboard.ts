import { DaError, quote } from '../../base/errors.ts';
import type { Keyboard, Release } from '../../desktop/engine.ts';
import type { Key } from '../../desktop/input/keys.ts';
import { MAC_EDITING_CHORDS } from '../editing-chords.ts';
import type { Access } from './access.ts';
import { VK } from './constants.ts';
import { type Events, pressing } from './events.ts';
import type { Frameworks } from './frameworks.ts';
import { withoutInputMethod } from './input-method.ts';
import { type Keymap, shortcutKeymap, typingKeymap } from './keymap.ts';
import { createMediaEvent, MEDIA_KEYS } from './media-keys.ts';
import { type PhysicalKey, physicalKey } from './named-keys.ts';
import { utf16 } from './objects.ts';

const CONTROL_CHARACTERS: Partial<Record<string, number>> = { '\n': VK.Return, '\t': VK.Tab };

type Post = (isDown: boolean) => Promise<void>;

function noSuchKey(key: Key): DaError {
  if ('character' in key) {
    const cause = `the keyboard layout has no key ${quote(key.character)}`;
    return new DaError('UNSUPPORTED', cause, 'Switch to a layout that has it.');
  }
  const name = 'name' in key ? key.name : 'beyond F20';
  return new DaError('UNSUPPORTED', `macOS takes no key ${name}`, "Use the Mac's own shortcut, or da_type for text.");
}

/** Presses in order, and releases in the opposite order, whatever fails. */
async function pressAll([first, ...rest]: readonly Post[]): Promise<Release> {
  if (!first) return async () => undefined;
  const releaseFirst = await pressing(first);
  try {
    const releaseRest = await pressAll(rest);
    return () => releaseRest().finally(releaseFirst);
  } catch (error) {
    await releaseFirst().catch(() => undefined);
    throw error;
  }
}

export function createKeyboard(api: Frameworks, access: Access, events: Events): Keyboard {
  const down = new Set<PhysicalKey>();
  const flagsOf = (keys: Iterable<PhysicalKey>): number => [...keys].reduce((all, { holds = 0 }) => all | holds, 0);

  const postKey =
    (key: PhysicalKey): Post =>
    (isDown) => {
      if (isDown) down.add(key);
      else down.delete(key);
      events.flags = flagsOf(down);
      const event = api.CGEventCreateKeyboardEvent(events.source, key.code, isDown);
      return events.deliver(event, events.flags | (key.marks ?? 0));
    };

  /** The event holds the character itself. Virtual machines go by the key, so it is the right one where there is one. */
  const postCharacter =
    (character: string, keymap: Keymap): Post =>
    (isDown) => {
      const control = CONTROL_CHARACTERS[character];
      const keys = control ? [{ code: control }] : (keymap.get(character) ?? []);
      const event = api.CGEventCreateKeyboardEvent(events.source, keys.at(-1)?.code ?? VK.ANSI_A, isDown);
      if (!control) api.CGEventKeyboardSetUnicodeString(event, character.length, utf16(character));
      return events.deliver(event, flagsOf(keys));
    };

  function postsFor(keys: readonly Key[]): Post[] {
    const hasCommand = keys.some((key) => 'name' in key && key.name === 'Meta');
    const keymap: Keymap = keys.some((key) => 'character' in key) ? shortcutKeymap(api, hasCommand) : new Map();
    const steps = keys.flatMap((key): readonly (PhysicalKey | Post)[] => {
      const media = 'name' in key ? MEDIA_KEYS[key.name] : undefined;
      // The session is not known to count these.
      if (media !== undefined) return [async (isDown) => events.send(createMediaEvent(api, media, isDown))];
      const found = 'character' in key ? keymap.get(key.character) : physicalKey(key);
      if (found) return [found].flat();
      if ('character' in key && keys.length === 1) return [postCharacter(key.character, keymap)];
      throw noSuchKey(key);
    });
    return [...new Set(steps)].map((step) => (typeof step === 'function' ? step : postKey(step)));
  }

  return {
    editingChords: MAC_EDITING_CHORDS,

    async hold(keys) {
      access.checkControl();
      return pressAll(postsFor(keys));
    },

    async type(pieces) {
      access.checkControl();
      await withoutInputMethod(api, async () => {
        for await (const piece of pieces) {
          // The rest of a text must not go into the lock screen's password field.
          access.checkControl();
          const keymap = typingKeymap(api);
          for (const character of piece) await (await pressing(postCharacter(character, keymap)))();
        }
      });
    },
  };
}
