import type { ChildProcess } from 'node:child_process';
import { chownSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { PrivateDesktop } from './private-desktop.ts';
import { firstLine, until } from './processes.ts';

const NOBODY = 65_534;
/** Start-up takes many times longer on a busy machine. */
export const START_LIMIT_MS = 120_000;

/** An empty home folder and a private bus, for a real compositor without a screen. */
export class WaylandDesktop extends PrivateDesktop {
  constructor() {
    super({
      XDG_SESSION_TYPE: 'wayland',
      GDK_BACKEND: 'wayland',
      GSETTINGS_BACKEND: 'keyfile',
      GIO_USE_VFS: 'local',
      ACCESSIBILITY_ENABLED: '1',
    });
  }

  /** A bus that starts no service by itself. Returns its address. */
  async startBus(name: string): Promise<string> {
    const config = join(this.home, `${name}.conf`);
    const policy = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>';
    writeFileSync(
      config,
      `<busconfig><listen>unix:path=${this.home}/${name}</listen><policy context="default">${policy}</policy></busconfig>`,
    );
    const argv = ['dbus-daemon', `--config-file=${config}`, '--nofork', '--print-address'];
    return firstLine(this.open(argv, { stdio: ['ignore', 'pipe', 'ignore'] }).stdout);
  }

  /** Starts a helper program, which each distribution keeps in a folder of its own, and waits for its name on the bus. */
  async startService(busName: string, program: string, ...args: string[]): Promise<ChildProcess> {
    const path = ['/usr/bin', '/usr/libexec', '/usr/lib'].map((folder) => join(folder, program)).find(existsSync);
    const child = this.open([path ?? program, ...args]);
    await until(
      busName,
      () => this.ask('org.freedesktop.DBus', '/', 'org.freedesktop.DBus.GetNameOwner', `string:${busName}`),
      START_LIMIT_MS,
    );
    return child;
  }

  ask(busName: string, path: string, method: string, ...args: string[]): string {
    return this.run('dbus-send', '--print-reply=literal', `--dest=${busName}`, path, method, ...args);
  }

  async startSessionBus(): Promise<void> {
    this.env.DBUS_SESSION_BUS_ADDRESS = await this.startBus('bus');
    await this.startService('org.a11y.Bus', 'at-spi-bus-launcher', '--launch-immediately');
  }

  /** Waits for the compositor to make a file in its runtime folder, and returns its name. */
  untilCreated(form: RegExp): Promise<string> {
    return until(String(form), () => readdirSync(this.home).find((name) => form.test(name)), START_LIMIT_MS);
  }
}

export interface SwayOptions {
  /** What follows `output NAME` in sway's configuration, for each output. */
  readonly outputs?: readonly string[];
  readonly config?: string;
  readonly xwayland?: boolean;
}

export class SwayDesktop extends WaylandDesktop {
  static async start({
    outputs = ['mode 1280x720'],
    config = '',
    xwayland = false,
  }: SwayOptions = {}): Promise<SwayDesktop> {
    const desktop = new SwayDesktop();
    const lines = [
      `xwayland ${xwayland ? 'enable' : 'disable'}`,
      'font DejaVu Sans 10',
      'focus_follows_mouse no',
      'swaybg_command -',
      ...outputs.map((settings, index) => `output HEADLESS-${index + 1} ${settings}`),
      config,
      // XWayland admits only the user that sway runs as.
      `exec ${xwayland ? `xhost +si:localuser:${userInfo().username} >/dev/null && ` : ''}echo "$WAYLAND_DISPLAY $SWAYSOCK $DISPLAY"`,
    ];
    writeFileSync(join(desktop.home, 'sway.conf'), lines.join('\n'), { mode: 0o644 });
    // sway refuses to run as root.
    const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
    if (user) chownSync(desktop.home, NOBODY, NOBODY);
    const sway = desktop.open(['sway', '--unsupported-gpu', '--config', join(desktop.home, 'sway.conf')], {
      ...user,
      cwd: desktop.home,
      stdio: ['ignore', 'pipe', 'ignore'],
      env: {
        WLR_BACKENDS: 'headless',
        WLR_HEADLESS_OUTPUTS: String(outputs.length),
        WLR_RENDERER: 'pixman',
        WLR_LIBINPUT_NO_DEVICES: '1',
      },
    });
    const [line] = await Promise.all([firstLine(sway.stdout), desktop.startSessionBus()]);
    const [WAYLAND_DISPLAY, SWAYSOCK, DISPLAY] = line.split(' ');
    Object.assign(desktop.env, { WAYLAND_DISPLAY, SWAYSOCK }, DISPLAY && { DISPLAY });
    return desktop;
  }

  command(...words: string[]): string {
    return this.run('swaymsg', '--', ...words);
  }
}
