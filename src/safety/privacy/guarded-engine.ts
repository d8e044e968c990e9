// Every route to the desktop passes the engine, so a limit that is set here holds for all tools, scripts and views.
import { DaError, quote } from '../../base/errors.ts';
import { guarded } from '../../base/guarded.ts';
import type { Settings } from '../../base/settings.ts';
import type { Accessibility } from '../../desktop/accessibility.ts';
import type { Clipboard, Engine, Programs, WindowInfo, Windows } from '../../desktop/engine.ts';
import { offLimits } from '../../desktop/off-limits.ts';
import type { Webview } from '../../desktop/webview.ts';
import { AppPolicy } from './app-policy.ts';
import { guardKeyboard } from './guarded-keyboard.ts';
import { guardPointer } from './guarded-pointer.ts';
import { guardScreen } from './guarded-screen.ts';
import { WindowGuard } from './window-guard.ts';

function guardWindows(windows: Windows, guard: WindowGuard): Windows {
  const check = (id: number): Promise<void> => guard.checkWindow(id);
  return guarded(
    windows,
    { activate: check, place: check, change: check },
    { list: () => guard.list(), popups: () => guard.popups() },
  );
}

/** Any method that is given a denied window refuses. Only `read` gives an empty tree, as a look takes in many windows. */
function guardAccessibility(accessibility: Accessibility): Accessibility {
  return new Proxy(accessibility, {
    get(_, name) {
      const method: unknown = Reflect.get(accessibility, name);
      if (typeof method !== 'function') return method;
      return (window?: WindowInfo, ...rest: unknown[]): unknown => {
        if (!window?.isDenied) return method.call(accessibility, window, ...rest);
        return name === 'read' ? Promise.resolve({ controls: [], isComplete: true }) : Promise.reject(offLimits());
      };
    },
  });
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
  // A command that cannot be resolved fails in the launch, with the reason.
  return guarded(programs, {
    launch: async (command) =>
      checkLaunch(policy, command.argv, await programs.resolve?.(command).catch(() => undefined)),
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
  return guarded(
    clipboard,
    {},
    {
      async read() {
        await refuseMarkedText(clipboard);
        const text = await clipboard.read();
        // A password may have been copied in between.
        await refuseMarkedText(clipboard);
        return text;
      },
    },
  );
}

export function guardEngine(engine: Engine, settings: Pick<Settings, 'engine' | 'allowApps' | 'denyApps'>): Engine {
  const policy = new AppPolicy(settings);
  if (!policy.isActive) return engine;
  const { screen, pointer, keyboard, windows, programs, clipboard, accessibility, webview } = engine;
  // These engines show one program, whose windows are its tabs. Only the choice of that program can be refused.
  if (settings.engine === 'playwright' || settings.engine === 'webdriver') {
    const launch = (app: Parameters<Webview['launch']>[0]): void => checkLaunch(policy, [app.application, ...app.args]);
    return guarded(engine, {}, { webview: webview && guarded(webview, { launch }) });
  }
  const guard = new WindowGuard(engine, policy);
  const guardedClipboard = policy.guardsPasswords ? clipboard : undefined;
  const checkPaste = (): Promise<void> => refuseMarkedText(guardedClipboard);
  return guarded(
    engine,
    {},
    {
      screen: guardScreen(screen, guard),
      pointer: pointer && guardPointer(pointer, guard, checkPaste),
      keyboard: keyboard && guardKeyboard(keyboard, guard, checkPaste),
      windows: windows && guardWindows(windows, guard),
      programs: programs && guardPrograms(programs, policy),
      clipboard: guardedClipboard && guardClipboard(guardedClipboard),
      accessibility: accessibility && guardAccessibility(accessibility),
    },
  );
}
