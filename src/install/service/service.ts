import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';
import { appsFolder, userFolders } from '../../base/folders.ts';
import { runningServers } from '../../safety/person/registry.ts';
import { capture, succeeds } from '../commands.ts';
import { limitsIn } from '../limits.ts';
import { ownCommand } from '../self.ts';
import { launchdPlist, logonTask, SERVICE_NAME, systemdUnit } from './definitions.ts';

const START_RETRY_MS = 500;

type Commands = readonly (readonly string[])[];

interface ServiceManager {
  /** Exists for as long as the service is installed. */
  readonly file: string;
  define(argv: readonly string[]): Buffer;
  readonly register: Commands;
  /** These commands may fail, as they do when the service is not running. */
  readonly stop: Commands;
  readonly start: Commands;
  /** How often `start` may fail while the stopped server is still going away. */
  readonly startRetries?: number;
  readonly unregister: Commands;
}

function systemd(): ServiceManager {
  const unit = `${SERVICE_NAME}.service`;
  const systemctl = (...args: string[]): string[] => ['systemctl', '--user', ...args];
  return {
    file: join(appsFolder(), 'systemd/user', unit),
    define: (argv) => Buffer.from(systemdUnit(argv)),
    register: [systemctl('daemon-reload'), systemctl('enable', unit)],
    stop: [systemctl('stop', unit)],
    start: [systemctl('start', unit)],
    unregister: [systemctl('disable', unit)],
  };
}

function launchd(): ServiceManager {
  const domain = `gui/${process.getuid?.()}`;
  const file = join(homedir(), 'Library/LaunchAgents', `${SERVICE_NAME}.plist`);
  return {
    file,
    define: (argv) => Buffer.from(launchdPlist(argv)),
    register: [],
    stop: [['launchctl', 'bootout', domain, file]],
    start: [['launchctl', 'bootstrap', domain, file]],
    // `bootout` can return before the job is gone, and a server finishes its calls first.
    startRetries: 60,
    unregister: [],
  };
}

function taskScheduler(): ServiceManager {
  // Task names are shared by all users of a machine.
  const { username } = userInfo();
  const schtasks = (verb: string, ...args: string[]): string[] => [
    'schtasks',
    verb,
    '/tn',
    `${SERVICE_NAME} for ${username}`,
    ...args,
  ];
  const file = join(userFolders().config, 'logon-task.xml');
  return {
    file,
    define: (argv) =>
      Buffer.from(`\ufeff${logonTask(argv, `${process.env.USERDOMAIN ?? '.'}\\${username}`)}`, 'utf16le'),
    register: [schtasks('/create', '/xml', file, '/f')],
    stop: [schtasks('/end')],
    start: [schtasks('/run')],
    unregister: [schtasks('/delete', '/f')],
  };
}

/** The HTTP server as something that starts at login, in the user's own session. */
export class Service {
  readonly #manager =
    process.platform === 'win32' ? taskScheduler() : process.platform === 'darwin' ? launchd() : systemd();

  get file(): string {
    return this.#manager.file;
  }

  get isInstalled(): boolean {
    return existsSync(this.file);
  }

  /** The names of the limits that the installed service's arguments set. */
  get limits(): string[] {
    const text = this.isInstalled ? readFileSync(this.file, process.platform === 'win32' ? 'utf16le' : 'utf8') : '';
    return limitsIn(text.match(/--[a-z-]+(=\w+)?/g) ?? []);
  }

  /** Whether it is installed with exactly this command line. */
  runs(argv: readonly string[]): boolean {
    return this.isInstalled && readFileSync(this.file).equals(this.#manager.define(argv));
  }

  async install(argv: readonly string[]): Promise<void> {
    const { file, define, register } = this.#manager;
    // The running server is known by the old definition.
    const running = this.#orphans();
    const before = this.isInstalled ? readFileSync(file) : undefined;
    mkdirSync(dirname(file), { recursive: true });
    writeFileAtomic.sync(file, define(argv));
    try {
      for (const command of register) capture(command);
    } catch (error) {
      if (before) writeFileAtomic.sync(file, before);
      else rmSync(file);
      throw error;
    }
    await this.restart(running);
  }

  async restart(running = this.#orphans()): Promise<void> {
    const { start, startRetries = 0 } = this.#manager;
    this.#stop(running);
    for (let retry = 0; retry < startRetries; retry++) {
      if (start.every((command) => succeeds(command))) return;
      await sleep(START_RETRY_MS);
    }
    for (const command of start) capture(command);
  }

  uninstall(): void {
    this.#stop(this.#orphans());
    for (const command of this.#manager.unregister) capture(command);
    rmSync(this.file);
  }

  /** The servers that would outlive a stop: on Windows, ending the task ends only the console host that started them. */
  #orphans(): number[] {
    if (process.platform !== 'win32') return [];
    return runningServers().flatMap(({ pid, args }) => (args && this.runs([...ownCommand(), ...args]) ? pid : []));
  }

  #stop(pids: readonly number[]): void {
    for (const command of this.#manager.stop) succeeds(command);
    for (const { pid } of pids.length > 0 ? runningServers() : []) if (pids.includes(pid)) process.kill(pid);
  }
}
