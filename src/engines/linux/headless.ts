import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import which from 'which';
import { DaError, messageOf } from '../../base/errors.ts';
import type { Size } from '../../base/geometry.ts';
import type { Log } from '../../base/log.ts';
import type { Settings } from '../../base/settings.ts';
import type { Engine } from '../../desktop/engine.ts';
import { waitUntil } from '../../desktop/waiting.ts';
import { prepareEnvironment } from './desktop-environment.ts';
import { claimHome, type Home, removeStaleLocks } from './desktop-home.ts';
import { DesktopProcesses } from './desktop-processes.ts';

const WINDOW_MANAGERS = ['openbox', 'xfwm4', 'fluxbox', 'icewm', 'jwm', 'metacity', 'marco'];
const MANAGER_START_MS = 5000;

type Connect = (environment: NodeJS.ProcessEnv) => Promise<Engine & { hasManager(): Promise<boolean> }>;

/**
 * The home folder of each server, keyed by its settings. A desktop that has died leaves its home to the one that
 * replaces it.
 */
const homes = new WeakMap<Settings, Home>();

const findProgram = (name: string): string | null => which.sync(name, { nothrow: true });

/** An Xauthority entry for any host and display number. */
function authorityEntry(cookie: Buffer): Buffer {
  const field = (bytes: Buffer): Buffer => Buffer.concat([Buffer.from([0, bytes.length]), bytes]);
  const anyFamily = Buffer.from([0xff, 0xff]);
  return Buffer.concat([
    anyFamily,
    ...[Buffer.alloc(0), Buffer.alloc(0), Buffer.from('MIT-MAGIC-COOKIE-1'), cookie].map(field),
  ]);
}

/** Starts an X server that only holders of its cookie can use, and gives its display. */
async function startXServer(processes: DesktopProcesses, size: Size, env: NodeJS.ProcessEnv): Promise<string> {
  const authority = String(env.XAUTHORITY);
  writeFileSync(authority, authorityEntry(randomBytes(16)), { mode: 0o600 });
  const screen = ['-screen', '0', `${size.width}x${size.height}x24`];
  const number = await processes.startAndReadAddress(
    ['Xvfb', '-displayfd', '3', '-auth', authority, '-nolisten', 'tcp', '-noreset', ...screen],
    env,
  );
  if (number) return `:${number}`;
  throw new DaError('NO_DISPLAY', 'Xvfb ended as it started', 'Run `Xvfb :99` in a terminal to see why.');
}

/** On the user's own bus, a program that is already running would open its new window on the real screen. */
async function startSessionBus(processes: DesktopProcesses, env: NodeJS.ProcessEnv): Promise<string> {
  const daemon = findProgram('dbus-daemon');
  const argv = daemon && [daemon, '--session', '--nofork', '--print-address=3'];
  return (argv && (await processes.startAndReadAddress(argv, env))) || 'disabled:';
}

/** Starts a private desktop: an X server, a session bus and a window manager, with a home of their own. */
export async function connectHeadless(size: Size, settings: Settings, connect: Connect, log: Log): Promise<Engine> {
  if (!findProgram('Xvfb'))
    throw new DaError(
      'NO_DISPLAY',
      '--headless needs Xvfb, which is not installed',
      'Install it with a window manager, as in `sudo apt install xvfb openbox`.',
    );
  const home = homes.get(settings) ?? (await claimHome(settings.headlessHome));
  homes.set(settings, home);
  try {
    removeStaleLocks(home.path);
  } catch (error) {
    log('warn', `Old locks in the private desktop's home could not be removed (${messageOf(error)}).`);
  }

  const processes = new DesktopProcesses();
  try {
    const env = prepareEnvironment(process.env, settings.headlessEnv, { home: home.path, runtime: processes.folder });
    env.DISPLAY = await startXServer(processes, size, env);
    env.DBUS_SESSION_BUS_ADDRESS = await startSessionBus(processes, env);
    const manager = WINDOW_MANAGERS.find(findProgram);
    if (manager) processes.start([manager], env);
    else log('warn', 'No window manager is installed, so windows have no frames. Install openbox.');
    const engine = await connect(env);
    const wait = { timeoutMs: MANAGER_START_MS, intervalMs: 10, signal: new AbortController().signal };
    if (manager) await waitUntil(wait, async () => (await engine.hasManager()) || undefined);
    log('info', `The private desktop is DISPLAY=${env.DISPLAY} XAUTHORITY=${env.XAUTHORITY}`);
    log('info', `Its home is ${home.path}${home.isTemporary ? ', which is removed when the server ends' : ''}`);

    async function close(): Promise<void> {
      const hasDied = !engine.isAlive();
      await engine.close().finally(() => processes.end());
      if (!hasDied && homes.delete(settings)) await home.release();
    }
    return { ...engine, privateDesktop: { home: home.path }, close };
  } catch (error) {
    await processes.end();
    throw error;
  }
}
