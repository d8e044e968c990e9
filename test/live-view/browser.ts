import { chromium } from 'playwright-core';
import { CHROMIUM_FLAGS, chromiumPath } from '../desktops/chromium.ts';

export const launchBrowser = () => chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });

/** The colour that a live view's page shows at a pixel of the desktop. */
export const colourAt = (page, x, y) =>
  page.evaluate(
    ([x, y]) => [...document.querySelector('canvas').getContext('2d').getImageData(x, y, 1, 1).data.slice(0, 3)],
    [x, y],
  );

/** Where a pixel of the desktop lies in the page. */
export async function placeOf(page, x, y) {
  const box = await page.locator('canvas').boundingBox();
  const scale = box.width / Number(await page.locator('canvas').getAttribute('width'));
  return [box.x + (x + 0.5) * scale, box.y + (y + 0.5) * scale];
}
