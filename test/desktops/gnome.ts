import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Accessible } from '../../src/engines/linux/atspi/accessible.ts';
import { Registry } from '../../src/engines/linux/atspi/registry.ts';
import { until } from './processes.ts';
import { START_LIMIT_MS, WaylandDesktop } from './wayland.ts';

interface Monitor {
  readonly size: string;
  readonly scale: number;
}

export interface GnomeOptions {
  /** Side by side. The first is the primary. */
  readonly monitors?: readonly Monitor[];
  /** XKB layouts, of which the first is active. */
  readonly layouts?: readonly string[];
  readonly xwayland?: boolean;
}

const settingsFor = (layouts: readonly string[]): string => `
[org/gnome/desktop/interface]
enable-animations=false
enable-hot-corners=false
cursor-blink=false
[org/gnome/desktop/notifications]
show-banners=false
[org/gnome/desktop/background]
picture-options='none'
[org/gnome/desktop/input-sources]
sources=[${layouts.map((layout) => `('xkb', '${layout}')`)}]
[org/gnome/mutter]
experimental-features=['scale-monitor-framebuffer']
center-new-windows=true
[org/gnome/shell]
welcome-dialog-last-shown-version='999'
`;

const DISPLAY_CONFIG = 'org.gnome.Mutter.DisplayConfig';
const UNTIL_LOGOUT = '1';
const DIALOG_PROGRAM = 'xdg-desktop-portal-gnome';

/** Each object under this one, by its role and name. */
async function partsOf(object: Accessible): Promise<[string, Accessible][]> {
  const [role, name, children] = await Promise.all([
    object.ask('Accessible.GetRoleName'),
    object.name(),
    object.children(),
  ]);
  return [[`${role} ${name}`, object], ...(await Promise.all(children.map(partsOf))).flat()];
}

/** GNOME Shell with PipeWire and the portals. */
export class GnomeDesktop extends WaylandDesktop {
  #displays: number[] = [];

  static async start({
    monitors = [{ size: '1280x768', scale: 1 }],
    layouts = ['us'],
    xwayland = false,
  }: GnomeOptions = {}): Promise<GnomeDesktop> {
    const desktop = new GnomeDesktop();
    const { env, home } = desktop;
    mkdirSync(join(home, '.config/glib-2.0/settings'), { recursive: true });
    writeFileSync(join(home, '.config/glib-2.0/settings/keyfile'), settingsFor(layouts));
    Object.assign(env, {
      XDG_CURRENT_DESKTOP: 'GNOME',
      WAYLAND_DISPLAY: 'wayland-0',
      LIBGL_ALWAYS_SOFTWARE: '1',
      GSK_RENDERER: 'cairo',
      DBUS_SYSTEM_BUS_ADDRESS: await desktop.startBus('system-bus'),
    });
    await desktop.startSessionBus();
    desktop.open(['pipewire']);
    await desktop.untilCreated(/^pipewire-0$/);
    desktop.open(['wireplumber']);
    const screens = monitors.flatMap(({ size }) => ['--virtual-monitor', size]);
    const shell = await desktop.startService(
      'org.gnome.Shell.Introspect',
      'gnome-shell',
      '--headless',
      '--wayland',
      ...screens,
      ...(xwayland ? [] : ['--no-x11']),
    );
    await desktop.#leaveOverview();
    desktop.arrange(monitors);
    if (xwayland) await desktop.#joinXWayland(Number(shell.pid));
    return desktop;
  }

  /** The shell is often too slow to tidy up. While it lives, no other X server can have taken these. */
  override stop(): Promise<void> {
    for (const display of this.#displays)
      for (const file of [`/tmp/.X${display}-lock`, `/tmp/.X11-unix/X${display}`]) rmSync(file, { force: true });
    return super.stop();
  }

  async startPortals(): Promise<void> {
    await this.startService('org.freedesktop.impl.portal.PermissionStore', 'xdg-permission-store');
    await this.startService('org.freedesktop.impl.portal.desktop.gnome', 'xdg-desktop-portal-gnome');
    await this.startService('org.freedesktop.portal.Desktop', 'xdg-desktop-portal');
  }

  /** Waits for the portal's dialog, and answers it as a user would. */
  async answerDialog(answer: 'allow' | 'view only' | 'refuse'): Promise<void> {
    const registry = new Registry(this.env);
    const dialog = async (): Promise<[string, Accessible][]> => {
      for (const { program } of await registry.all())
        if ((await program.root.name()) === DIALOG_PROGRAM) return (await partsOf(program.root)).slice(1);
      return [];
    };
    try {
      const parts = await until(
        'the dialog',
        async () => {
          const found = await dialog();
          return found.some(([label]) => /^button .*Share/.test(label)) ? found : undefined;
        },
        START_LIMIT_MS,
      );
      const part = (label: RegExp): Accessible | undefined => parts.find(([text]) => label.test(text))?.[1];
      const press = (label: RegExp): unknown => part(label)?.ask('Action.DoAction', 'i', 0);
      await part(/^list GtkListBox/)?.ask('Selection.SelectAll');
      if (answer === 'allow') await press(/^switch/);
      await press(answer === 'refuse' ? /^button .*Cancel/ : /^button .*Share/);
      await until('the dialog to close', async () => (await dialog()).length === 0);
    } finally {
      registry.close();
    }
  }

  arrange(monitors: readonly Monitor[]): void {
    const call = (method: string, ...args: string[]): string =>
      this.run(
        'gdbus',
        'call',
        '-e',
        '-d',
        DISPLAY_CONFIG,
        '-o',
        `/${DISPLAY_CONFIG.replaceAll('.', '/')}`,
        '-m',
        `${DISPLAY_CONFIG}.${method}`,
        ...args,
      );
    let right = 0;
    const places = monitors.map(({ size, scale }, index) => {
      const x = right;
      right += Number.parseInt(size, 10) / scale;
      return `(${x}, 0, ${scale.toFixed(2)}, 0, ${index === 0}, [('Meta-${index}', '${size}@60.000', {})])`;
    });
    call(
      'ApplyMonitorsConfig',
      String(/uint32 (\d+)/.exec(call('GetCurrentState'))?.[1]),
      UNTIL_LOGOUT,
      `[${places}]`,
      '{}',
    );
  }

  /** Mutter holds two displays, of which the first is the public one. */
  async #joinXWayland(pid: number): Promise<void> {
    const isOurs = (name: string): boolean =>
      /^\.X\d+-lock$/.test(name) && Number(readFileSync(`/tmp/${name}`, 'utf8')) === pid;
    const locks = await until('the X11 displays', () => readdirSync('/tmp').filter(isOurs));
    this.#displays = locks.map((name) => Number.parseInt(name.slice(2), 10));
    this.env.DISPLAY = `:${Math.min(...this.#displays)}`;
    this.env.XAUTHORITY = join(this.home, await this.untilCreated(/^\.mutter-Xwaylandauth/));
  }

  async #leaveOverview(): Promise<void> {
    const overview = (method: string, ...value: string[]): string =>
      this.ask(
        'org.gnome.Shell',
        '/org/gnome/Shell',
        `org.freedesktop.DBus.Properties.${method}`,
        'string:org.gnome.Shell',
        'string:OverviewActive',
        ...value,
      );
    await until('the overview', () => overview('Get').includes('true'), START_LIMIT_MS);
    await until(
      'the overview to close',
      () => overview('Set', 'variant:boolean:false') !== undefined && overview('Get').includes('false'),
      START_LIMIT_MS,
    );
  }
}
