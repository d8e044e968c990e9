import { parseChord } from '../../desktop/input/keys.ts';
import type { Person } from '../../desktop/person.ts';
import { Mac } from './constants.ts';
import type { Events } from './events.ts';
import type { Frameworks } from './frameworks.ts';
import { physicalKey } from './named-keys.ts';

const HARDWARE = Mac.kCGEventSourceStateHIDSystemState;
/** How much later than we last posted or saw an event of ours the system may date it. */
const OWN_EVENT_SLACK_MS = 100;
/** Shorter than a key press. Polling needs no run loop, and works for any number of servers. */
const HOTKEY_POLL_MS = 30;

export function createPerson(api: Frameworks, events: Events, closed: AbortSignal): Person {
  let lastInputAt = Number.NEGATIVE_INFINITY;
  return {
    // The system dates only its latest event, which may be ours. One that came after all of ours is the person's.
    async idleMs() {
      const now = performance.now();
      const latest = now - 1000 * api.CGEventSourceSecondsSinceLastEventType(HARDWARE, Mac.kCGAnyInputEventType);
      if (latest > events.lastActiveAt + OWN_EVENT_SLACK_MS) lastInputAt = latest;
      return now - lastInputAt;
    },

    async watchHotkey(chord, onPress) {
      const keys = parseChord(chord).map((key) => {
        const found = 'character' in key ? undefined : physicalKey(key);
        if (!found) throw new Error(`macOS cannot listen for ${chord}`);
        return found;
      });
      let wasDown = false;
      const timer = setInterval(() => {
        const flags = Number(api.CGEventSourceFlagsState(HARDWARE));
        // A modifier counts on either side of the keyboard, so the bits that name its side are left out.
        const isDown = keys.every(({ code, holds }) =>
          holds ? flags & holds & ~0xffff : api.CGEventSourceKeyState(HARDWARE, code),
        );
        if (isDown && !wasDown) onPress();
        wasDown = isDown;
      }, HOTKEY_POLL_MS).unref();
      const stop = (): void => clearInterval(timer);
      closed.addEventListener('abort', stop);
      return stop;
    },
  };
}
