import { DesktopBus, sessionBusAddress } from './desktop-bus.ts';

/** Each has an object and an interface of its own name. */
const SCREEN_SAVERS = ['org.gnome.ScreenSaver', 'org.cinnamon.ScreenSaver', 'org.freedesktop.ScreenSaver'];

/** Whether the desktop's shell says that its lock screen is up. Such a shell draws it without a window of its own. */
export async function isShellLocked(environment: NodeJS.ProcessEnv): Promise<boolean> {
  const bus = await DesktopBus.open(sessionBusAddress(environment));
  if (!bus) return false;
  const answers = await Promise.all(
    SCREEN_SAVERS.map((name) =>
      bus.call<boolean>([name, `/${name.replaceAll('.', '/')}`], `${name}.GetActive`).catch(() => false),
    ),
  );
  bus.close();
  return answers.includes(true);
}
