import type { ChildProcess } from 'node:child_process';
import { PrivateDesktop } from './private-desktop.ts';
import { firstLine, until } from './processes.ts';

export interface X11Options {
  readonly width?: number;
  readonly height?: number;
  readonly depth?: number;
  readonly windowManager?: boolean;
  /** Such as `:7`; by default the first free one. */
  readonly display?: string;
  readonly serverArguments?: readonly string[];
}

/** A real X server. */
export class X11Desktop extends PrivateDesktop {
  hasWindowManager = false;
  server?: ChildProcess;

  static async start({
    width = 1280,
    height = 720,
    depth = 24,
    windowManager = true,
    display,
    serverArguments = [],
  }: X11Options = {}): Promise<X11Desktop> {
    const desktop = new X11Desktop({ DBUS_SESSION_BUS_ADDRESS: 'disabled:', NO_AT_BRIDGE: '1' });
    const argv = [
      'Xvfb',
      ...(display ? [display] : []),
      '-displayfd',
      '3',
      '-screen',
      '0',
      `${width}x${height}x${depth}`,
      '-nolisten',
      'tcp',
      '-noreset',
    ];
    const server = desktop.open([...argv, ...serverArguments], { stdio: ['ignore', 'ignore', 'ignore', 'pipe'] });
    desktop.server = server;
    desktop.env.DISPLAY = `:${await firstLine(server.stdio[3])}`;
    if (windowManager) await desktop.startOpenbox();
    return desktop;
  }

  async startOpenbox(): Promise<void> {
    // Openbox announces itself before it handles windows, but runs this command only once it does.
    await firstLine(this.open(['openbox', '--startup', 'echo ready'], { stdio: ['ignore', 'pipe', 'ignore'] }).stdout);
    this.hasWindowManager = true;
  }

  /** Makes a picture the wallpaper, where only its pixels can be read. */
  show(file: string): void {
    this.run('feh', '--no-fehbg', '--bg-tile', file);
  }

  pointer(): number[] {
    return Array.from(this.run('xdotool', 'getmouselocation').matchAll(/\b[xy]:(\d+)/g), ([, value]) => Number(value));
  }

  /** The keys and buttons that synthetic input holds down. */
  heldInput(): string[] {
    return ['keyboard', 'pointer'].flatMap(
      (device) => this.run('xinput', 'query-state', `Virtual core XTEST ${device}`).match(/\S+=down/g) ?? [],
    );
  }

  async untilFocused(title: string): Promise<void> {
    await until(`${title} to have the focus`, () =>
      this.run('xdotool', 'getactivewindow', 'getwindowname').includes(title),
    );
  }

  /** Starts a session bus with accessibility switched on, for the programs opened after it. */
  async startBus(): Promise<void> {
    delete this.env.NO_AT_BRIDGE;
    const daemon = this.open(['dbus-daemon', '--session', '--nofork', '--print-address'], {
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    Object.assign(this.env, {
      DBUS_SESSION_BUS_ADDRESS: await firstLine(daemon.stdout),
      ACCESSIBILITY_ENABLED: '1',
      QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
    });
  }
}
