import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from './processes.ts';
import { START_LIMIT_MS, WaylandDesktop } from './wayland.ts';

export interface GnomeOptions {
  /** Such as `1280x768`. */
  readonly monitors?: readonly string[];
  /** XKB layouts, of which the first is active. */
  readonly layouts?: readonly string[];
}

const settingsFor = (layouts: readonly string[]): string => `
[org/gnome/desktop/interface]
enable-animations=false
enable-hot-corners=false
cursor-blink=false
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

/** GNOME Shell with PipeWire and the portals. */
export class GnomeDesktop extends WaylandDesktop {
  static async start({ monitors = ['1280x768'], layouts = ['us'] }: GnomeOptions = {}): Promise<GnomeDesktop> {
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
    const screens = monitors.flatMap((size) => ['--virtual-monitor', size]);
    await desktop.startService('org.gnome.Shell.Introspect', 'gnome-shell', '--headless', '--wayland', ...screens);
    await desktop.#leaveOverview();
    return desktop;
  }

  async startPortals(): Promise<void> {
    await this.startService('org.freedesktop.impl.portal.PermissionStore', 'xdg-permission-store');
    await this.startService('org.freedesktop.impl.portal.desktop.gnome', 'xdg-desktop-portal-gnome');
    await this.startService('org.freedesktop.portal.Desktop', 'xdg-desktop-portal');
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
