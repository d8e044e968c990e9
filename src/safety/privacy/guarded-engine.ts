// Every route to the desktop passes the engine, so a limit that is set here holds for all tools, scripts and views.
import { DaError, quote } from '../../base/errors.ts';
import type { Settings } from '../../base/settings.ts';
import type { Accessibility } from '../../desktop/accessibility.ts';
import type { Clipboard, Engine, Programs, WindowInfo, Windows } from '../../desktop/engine.ts';
import { offLimits } from '../../desktop/off-limits.ts';
import { AppPolicy } from './app-policy.ts';
import { guardKeyboard } from './guarded-keyboard.ts';
import { guardPointer } from './guarded-pointer.ts';
import { guardScreen } from './guarded-screen.ts';
import { memberNames, overriding } from './overriding.ts';
import { WindowGuard } from './window-guard.ts';

function guardWindows(windows: Windows, guard: WindowGuard): Windows {
  const { activate, place, change } = overriding(windows, {});
  const checked =
    <Rest extends unknown[]>(act: (id: number, ...rest: Rest) => Promise<void>) =>
    (id: number, ...rest: Rest): Promise<void> =>
      guard.checkWindow(id).then(() => act(id, ...rest));
  return overriding(windows, {
    list: () => guard.list(),
    popups: () => guard.popups(),
    activate: checked(activate),
    place: place && checked(place),
    change: change && checked(change),
  });
}

/** Any method that is given a denied window refuses. Only `read` gives an empty tree, as a look takes in many windows. */
function guardAccessibility(accessibility: Accessibility): Accessibility {
  const inner = overriding(accessibility, {});
  const methods = memberNames(inner).flatMap((name) => {
    const method: unknown = inner[name];
    if (typeof method !== 'function') return [];
    const guarded = (window: WindowInfo | undefined, ...rest: unknown[]): unknown => {
      if (!window?.isDenied) return method(window, ...rest);
      return name === 'read' ? Promise.resolve({ controls: [], isComplete: true }) : Promise.reject(offLimits());
    };
    return [[name, guarded]];
  });
  return overriding(accessibility, Object.fromEntries(methods));
}

function checkLaunch(policy: AppPolicy, given: readonly string[], resolved = given): void {
  if (policy.mayLaunch(given, resolved)) return;
  throw new DaError(
    'PERMISSION_DENIED',
    `${quote(given.join(' '))} ${policy.hasAllowList ? 'is not one of the allowed programs' : 'would start a program that is off limits'}`,
    `${policy.hasAllowList ? 'Put an allowed program first in argv, or ask' : 'Ask'} the user to do this step.`,
  );
}

function guardPrograms(programs: Programs, policy: AppPolicy): Programs {
  return overriding(programs, {
    async launch(command, options) {
      // A command that cannot be resolved fails in the launch, with the reason.
      checkLaunch(policy, command.argv, await programs.resolve?.(command).catch(() => undefined));
      return programs.launch(command, options);
    },
  });
}

async function refuseMarkedText(clipboard: Clipboard | undefined): Promise<void> {
  if (!(await clipboard?.isSecret?.())) return;
  throw new DaError(
    'PERMISSION_DENIED',
    'a password manager has marked the text on the clipboard as secret',
    'Ask the user to paste it, or copy something else first.',
  );
}

function guardClipboard(clipboard: Clipboard): Clipboard {
  return overriding(clipboard, {
    async read() {
      await refuseMarkedText(clipboard);
      const text = await clipboard.read();
      // A password may have been copied in between.
      await refuseMarkedText(clipboard);
      return text;
    },
  });
}

export function guardEngine(engine: Engine, settings: Pick<Settings, 'engine' | 'allowApps' | 'denyApps'>): Engine {
  const policy = new AppPolicy(settings);
  if (!policy.isActive) return engine;
  const { screen, pointer, keyboard, windows, programs, clipboard, accessibility, webview } = engine;
  // These engines show one program, whose windows are its tabs. Only the choice of that program can be refused.
  if (settings.engine === 'playwright' || settings.engine === 'webdriver') {
    if (!webview) return engine;
    const launch: typeof webview.launch = async (app, signal) => {
      checkLaunch(policy, [app.application, ...app.args]);
      return webview.launch(app, signal);
    };
    return overriding(engine, { webview: overriding(webview, { launch }) });
  }
  const guard = new WindowGuard(engine, policy);
  const guardedClipboard = policy.guardsPasswords ? clipboard : undefined;
  const checkPaste = (): Promise<void> => refuseMarkedText(guardedClipboard);
  return overriding(engine, {
    screen: guardScreen(screen, guard),
    pointer: pointer && guardPointer(pointer, guard, checkPaste),
    keyboard: keyboard && guardKeyboard(keyboard, guard, checkPaste),
    windows: windows && guardWindows(windows, guard),
    programs: programs && guardPrograms(programs, policy),
    clipboard: guardedClipboard && guardClipboard(guardedClipboard),
    accessibility: accessibility && guardAccessibility(accessibility),
  });
}
