// Starts the Chromium that the machine has, with a new and empty profile.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Playwright from 'playwright-core';
import which from 'which';
import type { ReadAsset } from '../../base/assets.ts';
import { DaError, quote } from '../../base/errors.ts';
import { expandHome } from '../../base/folders.ts';
import type { Settings } from '../../base/settings.ts';
import type { Engine } from '../../desktop/engine.ts';
import { desktopEnvironment } from '../../desktop/launching.ts';
import { optionalPackage } from '../optional-package.ts';
import { connectPage, firstLineOf, navigate } from './engine.ts';

const DEFAULT_VIEWPORT = { width: 1366, height: 768 };

function usualBrowsers(): string[] {
  if (process.platform === 'darwin')
    return ['Chromium', 'Google Chrome', 'Microsoft Edge'].map(
      (app) => `/Applications/${app}.app/Contents/MacOS/${app}`,
    );
  if (process.platform !== 'win32')
    return ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'microsoft-edge'];
  const { LOCALAPPDATA, PROGRAMFILES } = process.env;
  const roots = [LOCALAPPDATA, PROGRAMFILES, `${PROGRAMFILES} (x86)`].filter((root) => root !== undefined);
  return [
    'Chromium/Application/chrome',
    'Google/Chrome/Application/chrome',
    'Microsoft/Edge/Application/msedge',
  ].flatMap((program) => roots.map((root) => join(root, `${program}.exe`)));
}

async function findBrowser(named: string | undefined, playwrightsOwn: string): Promise<string> {
  for (const candidate of named ? [expandHome(named)] : [...usualBrowsers(), playwrightsOwn]) {
    const found = await which(candidate, { nothrow: true });
    if (found) return found;
  }
  throw new DaError(
    'NO_DISPLAY',
    named ? `DA_MCP_BROWSER names ${quote(named)}, which is not a program` : 'no Chromium, Chrome or Edge was found',
    'Install one, or set DA_MCP_BROWSER to its path.',
  );
}

export async function connectBrowser(settings: Settings, readAsset: ReadAsset): Promise<Engine> {
  const file = optionalPackage('playwright', 'playwright-core');
  const { chromium }: typeof Playwright = createRequire(file)(file);
  const hasDesktop = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
  const executablePath = await findBrowser(settings.browser, chromium.executablePath());
  const browser = await chromium
    .launch({
      executablePath,
      env: desktopEnvironment(process.env),
      headless: settings.headless !== undefined || !hasDesktop,
      // Playwright turns Chromium's sandbox off by default. Chromium refuses to use it as root.
      chromiumSandbox: process.getuid?.() !== 0,
      // The server releases what is held first, and Playwright ends the browser on exit.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    })
    .catch((error: unknown) => {
      throw new DaError(
        'NO_DISPLAY',
        `${executablePath} did not start (${firstLineOf(error)})`,
        'Check that it starts by hand, or set DA_MCP_BROWSER to another.',
      );
    });
  try {
    const page = await browser.newPage({ viewport: settings.headless ?? DEFAULT_VIEWPORT });
    if (settings.startUrl) await navigate(page, settings.startUrl);
    return { ...connectPage(page, readAsset, { isOwnBrowser: true }), close: () => browser.close() };
  } catch (error) {
    await browser.close();
    throw error;
  }
}
