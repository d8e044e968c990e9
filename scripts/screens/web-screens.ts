import { rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { CHROMIUM_FLAGS, chromiumPath } from '../../test/desktops/chromium.ts';
import type { Labels, Target } from './labels.ts';
import { webPage } from './web-page.ts';

const VIEWPORT = { width: 1280, height: 720 };

/** Runs in the page. */
const READ_TARGETS = `[...document.querySelectorAll('[data-kind]')].flatMap((element) => {
  const { left, top, width, height, right, bottom } = element.getBoundingClientRect();
  const text = (element.value || element.placeholder || element.textContent).trim();
  const box = [left, top, width, height].map((length) => Math.round(length * devicePixelRatio));
  const isShown = right <= innerWidth && bottom <= innerHeight;
  return isShown ? [{ text, box, kind: element.dataset.kind, checked: element.querySelector('input')?.checked }] : [];
})`;

export async function makeWebScreen(folder: string, seed: number): Promise<void> {
  const { html, scale, hasSubpixels, source } = webPage(seed);
  const fonts = `${folder}/fonts.conf`;
  const smoothing = `<edit name="rgba"><const>${hasSubpixels ? 'rgb' : 'none'}</const></edit>`;
  writeFileSync(
    fonts,
    `<fontconfig><include>/etc/fonts/fonts.conf</include><match target="font">${smoothing}</match></fontconfig>`,
  );
  const browser = await chromium.launch({
    executablePath: chromiumPath(),
    args: CHROMIUM_FLAGS,
    env: { ...process.env, FONTCONFIG_FILE: resolve(fonts) },
  });
  try {
    const page = await browser.newPage({ viewport: VIEWPORT, deviceScaleFactor: scale });
    await page.setContent(html);
    await page.screenshot({ path: `${folder}/web-${seed}.png` });
    const labels: Labels = { source, targets: await page.evaluate<Target[]>(READ_TARGETS) };
    writeFileSync(`${folder}/web-${seed}.json`, JSON.stringify(labels));
  } finally {
    await browser.close();
    rmSync(fonts);
  }
}
