import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { CHROMIUM_FLAGS, chromiumPath } from '../../desktops/chromium.ts';

export const APP_URL = pathToFileURL(join(import.meta.dirname, 'app.html')).href;

/** One Chromium for a test file. Gives the way to open the app in a page that ends with its test. */
export function sharedBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
  });
  afterAll(() => browser?.close());
  return async (options = {}) => {
    const page = await browser.newPage({ viewport: { width: 900, height: 600 }, ...options });
    onTestFinished(() => page.close());
    await page.goto(APP_URL);
    return page;
  };
}

export const clicksOn = (page) => page.evaluate('clicks');
