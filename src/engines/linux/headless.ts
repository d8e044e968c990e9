import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import which from 'which';
import { DaError } from '../../base/errors.ts';
import type { Size } from '../../base/geometry.ts';
import type { Log } from '../../base/log.ts';
import { withoutSecrets } from '../../base/secrets.ts';
import type { Engine } from '../../desktop/engine.ts';
import { waitUntil } from '../../desktop/waiting.ts';
import { withAccessibilityOn } from './accessibility.ts';
import { PRIVATE_DESKTOP_MARK } from './session.ts';

const WINDOW_MANAGERS = ['openbox', 'xfwm4', 'fluxbox', 'icewm', 'jwm', 'metacity', 'marco'];
const MANAGER_START_MS = 5000;

/** Runs "$@" until the server's end of stdin closes, which even SIGKILL brings about, then removes the folder "$0". */
const KEEPER = '"$@" </dev/null & exec 3>&- 2>&-; read -r _; kill $!; wait; rm -rf -- "$0"';

/** An Xauthority entry for any host and display number. */
function authorityEntry(cookie: Buffer): Buffer {
  const field = (bytes: Buffer): Buffer => Buffer.concat([Buffer.from([0, bytes.length]), bytes]);
  const anyFamily = Buffer.from([0xff, 0xff]);
  return Buffer.concat([
    anyFamily,
    ...[Buffer.alloc(0), Buffer.alloc(0), Buffer.from('MIT-MAGIC-COOKIE-1'), cookie].map(field),
  ]);
}

/** The programs of one private desktop, and the folder with its secrets. */
class PrivateDesktop {
  readonly folder = mkdtempSync(join(tmpdir(), 'da-mcp-desktop-'));
  readonly #keepers: ChildProcess[] = [];

  start(argv: readonly string[], env: NodeJS.ProcessEnv): ChildProcess {
    const keeper = spawn('/bin/sh', ['-c', KEEPER, this.folder, ...argv], {
      env,
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore', 'pipe'],
    });
    this.#keepers.push(keeper);
    return keeper;
  }

  /** Starts a program that prints its address on descriptor 3 once it is ready. Undefined if it ends first. */
  async startAndAsk(argv: readonly string[], env: NodeJS.ProcessEnv): Promise<string | undefined> {
    for await (const line of createInterface(this.start(argv, env).stdio[3] as Readable)) return line;
    return undefined;
  }

  async end(): Promise<void> {
    const running = this.#keepers.splice(0).filter((keeper) => keeper.exitCode === null && keeper.signalCode === null);
    for (const keeper of running) keeper.stdin?.destroy();
    await Promise.all(running.map((keeper) => once(keeper, 'exit')));
  }
}

/** Starts an X server that only holders of its cookie can use, with a session bus and a window manager. */
export async function connectHeadless(
  { width, height }: Size,
  own: NodeJS.ProcessEnv,
  connect: (environment: NodeJS.ProcessEnv) => Promise<Engine & { hasManager(): Promise<boolean> }>,
  log: Log,
): Promise<Engine> {
  const find = (name: string): string | null => which.sync(name, { path: own.PATH, nothrow: true });
  const xvfb = find('Xvfb');
  if (!xvfb)
    throw new DaError(
      'NO_DISPLAY',
      '--headless needs Xvfb, which is not installed',
      'Install it with a window manager, as in `sudo apt install xvfb openbox`.',
    );

  const desktop = new PrivateDesktop();
  try {
    const { WAYLAND_DISPLAY, SESSION_MANAGER, AT_SPI_BUS_ADDRESS, ...inherited } = withAccessibilityOn(
      withoutSecrets(own),
    );
    const authority = join(desktop.folder, 'Xauthority');
    const env: NodeJS.ProcessEnv = {
      LANG: 'C.UTF-8',
      ...inherited,
      XAUTHORITY: authority,
      XDG_SESSION_TYPE: 'x11',
      GDK_BACKEND: 'x11',
      QT_QPA_PLATFORM: 'xcb',
      [PRIVATE_DESKTOP_MARK]: '1',
    };
    writeFileSync(authority, authorityEntry(randomBytes(16)), { mode: 0o600 });
    const screen = ['-screen', '0', `${width}x${height}x24`];
    const number = await desktop.startAndAsk(
      [xvfb, '-displayfd', '3', '-auth', authority, '-nolisten', 'tcp', '-noreset', ...screen],
      { ...env, DISPLAY: '' },
    );
    if (!number)
      throw new DaError('NO_DISPLAY', 'Xvfb ended as it started', 'Run `Xvfb :99` in a terminal to see why.');
    env.DISPLAY = `:${number}`;

    // On the user's own bus, a program that is already running would open its new window on the real screen.
    const daemon = find('dbus-daemon');
    const bus = daemon && (await desktop.startAndAsk([daemon, '--session', '--nofork', '--print-address=3'], env));
    env.DBUS_SESSION_BUS_ADDRESS = bus ?? 'disabled:';

    const manager = WINDOW_MANAGERS.map(find).find(Boolean);
    if (manager) desktop.start([manager], env);
    else log('warn', 'No window manager is installed, so windows have no frames. Install openbox.');
    const engine = await connect(env);
    const wait = { timeoutMs: MANAGER_START_MS, intervalMs: 10, signal: new AbortController().signal };
    if (manager) await waitUntil(wait, async () => (await engine.hasManager()) || undefined);
    log('info', `The private desktop is DISPLAY=${env.DISPLAY} XAUTHORITY=${authority}`);
    return { ...engine, close: () => engine.close().finally(() => desktop.end()) };
  } catch (error) {
    await desktop.end();
    throw error;
  }
}
