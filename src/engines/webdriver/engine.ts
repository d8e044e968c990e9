import { randomUUID } from 'node:crypto';
import type { ReadAsset } from '../../base/assets.ts';
import { DaError } from '../../base/errors.ts';
import type { Settings } from '../../base/settings.ts';
import type { ConnectEngine, Engine } from '../../desktop/engine.ts';
import { PageSurface, pageScript } from '../page/page.ts';
import { Connection } from './connection.ts';
import { WebDriverInput } from './input.ts';
import type { Session } from './session.ts';
import { createWebview } from './webview.ts';

/** The engine outlasts its sessions, since its tools start and end them. */
export function connectWebDriver(settings: Settings, readAsset: ReadAsset, connectSystem: ConnectEngine): Engine {
  const script = pageScript(readAsset);
  const connection = new Connection(settings, connectSystem);
  const need = (): Promise<Session> => connection.need();
  const surface = new PageSurface<string>({
    app: 'webview',
    run: async (request) => (await need()).command('POST', '/execute/sync', { script, args: [request] }),
    screenshot: async () => Buffer.from(await (await need()).command<string>('GET', '/screenshot'), 'base64'),
    async tabs() {
      const session = await need();
      const current = await session.command<string>('GET', '/window');
      return [...new Set([current, ...(await session.command<string[]>('GET', '/window/handles'))])];
    },
    // Its title could be had only by switching to it. The embedded driver's handles are the windows' labels.
    titleOf: async (handle) => handle,
    async switchTo(handle) {
      await (await need()).command('POST', '/window', { handle });
    },
    async navigate(url) {
      const session = await need();
      if (!session.isBrowser)
        throw new DaError('UNSUPPORTED', "an app's own page is not replaced", 'Start an app with da_tauri_launch.');
      await session.command('POST', '/url', { url });
    },
  });
  const { pointer, keyboard } = new WebDriverInput(need, surface);
  return {
    // Only a borrowed session can be another server's too.
    id: `webdriver ${settings.webdriverSession ?? randomUUID()}`,
    screen: surface.screen,
    pointer,
    keyboard,
    windows: surface.windows,
    programs: surface.programs,
    accessibility: surface.accessibility({ withholdsValues: true }),
    withholdsValues: true,
    webview: createWebview(connection, surface.ask),
    isAlive: () => true,
    close: () => connection.shutDown(),
  };
}
