import { within } from '../../base/async.ts';
import { DaError } from '../../base/errors.ts';
import { guarded } from '../../base/guarded.ts';
import type { Engine } from '../../desktop/engine.ts';
import { guardedKeyboard } from '../../desktop/input/guarded-keyboard.ts';
import { linuxAccessibility } from '../linux/accessibility.ts';
import { InputMethods } from '../linux/input-method.ts';
import { linuxPrograms } from '../linux/programs.ts';
import { Children } from '../posix/children.ts';
import { Capturer } from './capture.ts';
import { CatchUp } from './catch-up.ts';
import { X11Clipboard } from './clipboard.ts';
import { Connection } from './connection.ts';
import { watchDamage } from './damage.ts';
import { Grabs } from './grabs.ts';
import { guardAccessibility, guardWindows } from './guards.ts';
import { X11Keyboard } from './keyboard.ts';
import { ManagerBacklog } from './manager-backlog.ts';
import { monitorReader, openRandr } from './monitors.ts';
import { X11Person } from './person.ts';
import { createPointer } from './pointer.ts';
import { WindowEvents } from './window-events.ts';
import { WindowTree } from './window-tree.ts';
import { X11Windows } from './windows.ts';
import { isXWayland } from './xwayland.ts';

const LAST_INPUT_MS = 500;

/** Connects to the display that an environment names. Launched programs get that environment. */
export async function connectX11(environment: NodeJS.ProcessEnv): Promise<Engine & { hasManager(): Promise<boolean> }> {
  const x = await Connection.open(environment.DISPLAY ?? '', environment.XAUTHORITY);
  const [xtest, xkb, damage, resources, randr, xwayland] = await Promise.all([
    x.extension('xtest'),
    x.extension('xkb'),
    x.extension('damage'),
    x.extension('res'),
    openRandr(x),
    isXWayland(x),
  ]);
  if (xwayland) {
    x.close();
    throw new DaError(
      'UNSUPPORTED',
      `DISPLAY ${x.name} is XWayland, which shows only a part of a Wayland desktop`,
      "Set WAYLAND_DISPLAY and XDG_RUNTIME_DIR in the server's environment.",
    );
  }

  const children = new Children();
  const capturer = new Capturer(x);
  const tree = new WindowTree(x, resources);
  const events = new WindowEvents(x);
  const backlog = new ManagerBacklog(x);
  const windows = new X11Windows(x, tree, events, backlog);
  const accessibility = linuxAccessibility(environment);
  const displays = monitorReader(x, randr);
  const grabs = new Grabs({ x, xtest, tree, windows, displays, environment });
  const person = new X11Person(x, xkb, tree, environment);
  const catchUp = new CatchUp(x, tree, events);
  const inputMethods = new InputMethods(environment, () => catchUp.untilKeysRead());
  const keyboard = xtest && xkb && new X11Keyboard(x, xtest, xkb, catchUp, backlog, inputMethods);
  const unlocked = (): Promise<void> => grabs.requireUnlocked();
  let hasClicked = false;
  return {
    id: `x11 ${x.name.replace(/^unix(?=:)|\.\d+$/g, '')}`,
    screen: {
      displays,
      capture: (frame) => unlocked().then(() => capturer.capture(frame)),
      watch: damage && ((onChange) => watchDamage(x, damage, onChange)),
    },
    pointer:
      xtest &&
      createPointer(x, xtest, backlog, {
        prepare: () => Promise.all([unlocked(), keyboard?.readModifiers()]),
        beforeMove: (to) => Promise.all([unlocked(), person.uncover(to), keyboard?.readModifiers()]),
        beforePress(position) {
          hasClicked = true;
          return Promise.all([grabs.requirePointer(position), keyboard?.requireNoOtherModifiers()]);
        },
      }),
    keyboard: keyboard && guardedKeyboard(keyboard, (keys) => grabs.requireKeyboard(keys)),
    windows: guardWindows(windows, grabs, person),
    person,
    hasManager: () => windows.hasManager(),
    programs: linuxPrograms(environment, children),
    clipboard: guarded(new X11Clipboard(x), { read: unlocked, write: unlocked }),
    accessibility: guardAccessibility(accessibility, grabs),
    async inputHandled() {
      await backlog.untilClicksHandled();
      if (!hasClicked) return;
      hasClicked = false;
      await catchUp.untilClickRead();
    },
    isAlive: () => x.isAlive,
    async close() {
      children.close();
      inputMethods.close();
      // The X server drops the input that it has not read when its client goes.
      await within(
        LAST_INPUT_MS,
        x.sync().catch(() => undefined),
      );
      x.close();
      await Promise.all([accessibility.close(), capturer.close()]);
    },
  };
}
