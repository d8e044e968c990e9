// Each engine that runs on Linux, with a witness window on it.

import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { type Agent, BINARY } from '../../test/desktops/client.ts';
import { GnomeDesktop } from '../../test/desktops/gnome.ts';
import { install, PACKAGE_SERVER } from '../../test/desktops/package.ts';
import { PrivateDesktop } from '../../test/desktops/private-desktop.ts';
import { SwayDesktop } from '../../test/desktops/wayland.ts';
import { WindowsDesktop, windowsPath } from '../../test/desktops/windows.ts';
import { openGtkWitness, openWin32Witness, serveWitnessPage } from '../../test/desktops/witness.ts';
import { X11Desktop } from '../../test/desktops/x11.ts';
import { playwrightEnv } from '../../test/engines/playwright/browser.ts';
import { BROWSER_CAPABILITIES, startWebKitDriver } from '../../test/engines/webdriver/drivers.ts';

export type Way = 'stdio' | 'HTTP' | 'library' | 'run' | 'session' | 'call';
type Environment = Record<string, string>;

export interface Rig {
  readonly desktop: Pick<X11Desktop, 'home' | 'open' | 'stop'>;
  readonly argv: readonly string[];
  readonly env: Environment;
  /** In place of starting `argv` over stdio. */
  startAgent?(env: Environment): Promise<Agent>;
  /** What a new server must open first. */
  readonly url?: string;
  /** Answers the desktop's question, once a new server has made it ask. */
  admit?(): Promise<unknown>;
  pathOf?(path: string): string;
}

export interface RigPlan {
  /** A command that starts a browser, or asks for consent, each time would measure only that. */
  readonly ways: readonly Way[];
  start(): Promise<Rig>;
}

const SCREEN = { width: 1920, height: 1080 };
const [ALL_WAYS, LASTING_WAYS]: Way[][] = [
  ['stdio', 'HTTP', 'library', 'call'],
  ['stdio', 'HTTP', 'library'],
];

async function onX11(): Promise<Rig & { desktop: X11Desktop }> {
  const desktop = await X11Desktop.start(SCREEN);
  await desktop.startBus();
  await openGtkWitness(desktop);
  return { desktop, argv: [BINARY], env: desktop.env };
}

export const RIGS: Record<string, RigPlan> = {
  X11: { ways: [...LASTING_WAYS, 'run', 'session', 'call'], start: onX11 },
  sway: {
    ways: ALL_WAYS,
    async start() {
      const desktop = await SwayDesktop.start({ outputs: ['mode 1920x1080'] });
      await openGtkWitness(desktop);
      return { desktop, argv: [BINARY], env: desktop.env };
    },
  },
  GNOME: {
    ways: LASTING_WAYS,
    async start() {
      const desktop = await GnomeDesktop.start({ monitors: [{ size: '1920x1080', scale: 1 }] });
      await desktop.startPortals();
      const admit = (): Promise<unknown> => desktop.answerDialog('allow').then(() => openGtkWitness(desktop));
      return { desktop, argv: [BINARY], env: desktop.env, admit };
    },
  },
  robotjs: {
    ways: ALL_WAYS,
    async start() {
      const { desktop, env } = await onX11();
      await install(desktop.home, '--ignore-scripts', `robotjs@${manifest.peerDependencies.robotjs.slice(1)}`);
      return {
        desktop,
        argv: PACKAGE_SERVER,
        env: { ...env, NODE_PATH: join(desktop.home, 'node_modules'), DA_MCP_ENGINE: 'robotjs' },
      };
    },
  },
  Playwright: {
    ways: LASTING_WAYS,
    async start() {
      const desktop = await X11Desktop.start({ windowManager: false });
      const { url } = await serveWitnessPage(desktop.home);
      return {
        desktop,
        url,
        argv: PACKAGE_SERVER,
        env: { ...playwrightEnv(desktop.home), DA_MCP_HEADLESS: '1920x1080' },
      };
    },
  },
  WebDriver: {
    ways: LASTING_WAYS,
    async start() {
      const desktop = await X11Desktop.start(SCREEN);
      const env = {
        HOME: desktop.home,
        DA_MCP_ENGINE: 'webdriver',
        DA_MCP_WEBDRIVER_URL: await startWebKitDriver(desktop),
        DA_MCP_WEBDRIVER_CAPABILITIES: JSON.stringify(BROWSER_CAPABILITIES),
      };
      return { desktop, env, argv: [BINARY], url: (await serveWitnessPage(desktop.home)).url };
    },
  },
  Wine: {
    ways: ['stdio'],
    async start() {
      const [windows, host] = [await WindowsDesktop.start(SCREEN.width, SCREEN.height), new PrivateDesktop()];
      await openWin32Witness(windows);
      const stop = (): Promise<void> => windows.stop().finally(() => host.stop());
      const desktop = { home: host.home, open: host.open.bind(host), stop };
      return { desktop, argv: [], env: {}, startAgent: (env) => windows.startAgent(env), pathOf: windowsPath };
    },
  },
};
