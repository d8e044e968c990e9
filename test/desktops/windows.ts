// A Windows desktop: the real one on Windows, and elsewhere Wine on a private X server.
import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { nodeFor } from '../../scripts/build/binary.ts';
import { Agent, binaryFor } from './client.ts';
import { addMissingLibraries } from './forwarding-dll.ts';
import { ProcessGroup, until } from './processes.ts';
import { X11Desktop } from './x11.ts';

export const EXE = binaryFor('win32-x64');
export const IS_WINE = process.platform !== 'win32';
const PREFIX = resolve('build/wine-prefix');
/** Node gives its children sockets, on which Wine's reads and writes get stuck. */
const THROUGH_PIPES = 'exec 3<&0; exec wine "$@" < <(cat <&3 2>/dev/null) > >(cat) 2> >(cat >&2)';
const DEBIAN_LOADER = '/usr/lib/wine/wine64';
const WINE_SETTINGS = { WINEDEBUG: '-all', WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=' };

/** All that a client on version 1 of the MCP SDK passes on to a server on Windows. */
const SDK_VARIABLES =
  'APPDATA HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PROCESSOR_ARCHITECTURE PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE';

export interface Outcome {
  readonly status: number;
  readonly output: string;
}

export function runProgram(
  [program, ...args]: readonly string[],
  env: NodeJS.ProcessEnv,
  cwd?: string,
): Promise<Outcome> {
  return new Promise((done) => {
    execFile(program, args, { env, cwd, timeout: 150_000 }, (error, stdout, stderr) =>
      done({ status: error ? Number(error.code ?? -1) : 0, output: stdout + stderr }),
    ).stdin?.end();
  });
}

/** A path of this machine as Windows programs see it. */
export const windowsPath = (path: string): string =>
  IS_WINE ? `Z:${resolve(path).replaceAll('/', '\\')}` : resolve(path);

/** Making a prefix is slow, so one is kept, and each desktop gets a copy. */
async function makePrefix(display: X11Desktop): Promise<void> {
  mkdirSync('build', { recursive: true });
  const WINEPREFIX = mkdtempSync(`${PREFIX}-`);
  for (const argv of [
    ['wineboot', '-i'],
    ['winecfg', '-v', 'win10'],
    ['wineserver', '-w'],
  ])
    await runProgram(argv, { ...display.env, WINEPREFIX });
  // Its links lead to the whole disk, and tools that walk the project would follow them.
  rmSync(join(WINEPREFIX, 'dosdevices'), { recursive: true });
  execFileSync('find', [WINEPREFIX, '-type', 'l', '-delete']);
  try {
    renameSync(WINEPREFIX, PREFIX);
  } catch {
    // Another worker has finished its own first.
    rmSync(WINEPREFIX, { recursive: true });
  }
}

/**
 * Without its preloader, Wine cannot keep Linux's randomly placed heap off the fixed page that every Windows process
 * needs. About one process in 8,000 then dies as it starts, which Node reports as `spawn UNKNOWN`.
 */
function requirePreloader(): void {
  if (existsSync(DEBIAN_LOADER) && !existsSync(`${DEBIAN_LOADER}-preloader`))
    throw new Error('Wine starts programs unreliably without its preloader. Install wine64-preloader.');
}

/** Wine's tray is a window of its own. Like the real one, it must keep to the corner and take no focus. */
function startWindowManager(display: X11Desktop): Promise<void> {
  const rule =
    '<application class="explorer.exe"><focus>no</focus><position force="yes"><x>-0</x><y>-0</y></position></application>';
  const folder = join(display.home, '.config/openbox');
  mkdirSync(folder, { recursive: true });
  const defaults = readFileSync('/etc/xdg/openbox/rc.xml', 'utf8');
  writeFileSync(join(folder, 'rc.xml'), defaults.replace('</applications>', `${rule}</applications>`));
  return display.startOpenbox();
}

export class WindowsDesktop {
  readonly folder = mkdtempSync(join(tmpdir(), 'da-mcp-test-'));
  readonly node = windowsPath(nodeFor('win32-x64'));
  readonly #processes = new ProcessGroup();
  #display: X11Desktop | undefined;

  static async start(width = 1280, height = 720): Promise<WindowsDesktop> {
    const desktop = new WindowsDesktop();
    if (!IS_WINE) return desktop;
    requirePreloader();
    const display = await X11Desktop.start({ width, height, windowManager: false });
    await startWindowManager(display);
    desktop.#display = display;
    Object.assign(display.env, WINE_SETTINGS, { WINEPREFIX: join(desktop.folder, 'prefix') });
    if (!existsSync(PREFIX)) await makePrefix(display);
    display.run('cp', '-a', PREFIX, display.env.WINEPREFIX);
    addMissingLibraries(display.env.WINEPREFIX);
    // Wine takes the pointer to be in the corner until it sees it, and would then report a jump as a person's move.
    display.run('xdotool', 'mousemove', '0', '0');
    // A program that stays keeps Wine's services and its desktop up, which would otherwise inherit the pipes of a test's program.
    desktop.open(['clock']);
    const clock = await until(
      'Wine',
      () => display.run('xdotool', 'search', '--onlyvisible', '--class', 'clock.exe'),
      60_000,
    );
    display.run('xdotool', 'windowminimize', '--sync', clock.trim());
    return desktop;
  }

  get #env(): Record<string, string> {
    return this.#display?.env ?? (process.env as Record<string, string>);
  }

  /** `only` names the variables that the program inherits; by default it gets all. */
  #command(argv: readonly string[], env: Record<string, string>, only?: string[]) {
    const order = Buffer.from(JSON.stringify({ argv, env, only })).toString('base64');
    const relay = [this.node, windowsPath(join(import.meta.dirname, 'wine-relay.cjs')), order];
    if (IS_WINE) return { argv: ['bash', '-c', THROUGH_PIPES, 'bash', ...relay], env: this.#env };
    return { argv: only ? relay : [...argv], env: { ...this.#env, ...env } };
  }

  /** Under Wine, what comes from the X server is a real device's input, so this plays the person. */
  xdotool(...args: string[]): string {
    return this.#display?.run('xdotool', ...args) ?? '';
  }

  open(argv: readonly string[]): void {
    this.#processes.start(IS_WINE ? ['wine', ...argv] : argv, { env: this.#env });
  }

  run(argv: readonly string[], env: Record<string, string> = {}): Promise<Outcome> {
    const command = this.#command(argv, env);
    return runProgram(command.argv, command.env);
  }

  startAgent(env: Record<string, string> = {}, exe = EXE): Promise<Agent> {
    return Agent.start(this.#command([windowsPath(exe)], env, SDK_VARIABLES.split(' ')));
  }

  async stop(): Promise<void> {
    if (IS_WINE) await runProgram(['wineserver', '-k'], this.#env);
    await this.#processes.stop();
    await this.#display?.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
