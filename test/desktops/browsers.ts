// Opens a page in a real browser that stays off the network.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CHROMIUM_FLAGS, chromiumPath } from './chromium.ts';
import type { PrivateDesktop } from './private-desktop.ts';

interface Appearance {
  readonly scale?: number;
  /** In the browser's own units. */
  readonly size?: readonly number[];
}

const FIREFOX_PREFERENCES = {
  'browser.aboutwelcome.enabled': false,
  'browser.preonboarding.enabled': false,
  'browser.tabs.inTitlebar': 0,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'datareporting.policy.dataSubmissionEnabled': false,
  'network.dns.disabled': true,
  'termsofuse.bypassNotification': true,
  'toolkit.legacyUserProfileCustomizations.stylesheets': true,
};

export function openChromium(desktop: PrivateDesktop, url: string, { scale, size = [600, 500] }: Appearance = {}) {
  desktop.open([
    chromiumPath(),
    ...CHROMIUM_FLAGS,
    `--user-data-dir=${desktop.home}/chromium`,
    `--window-size=${size}`,
    ...(scale ? [`--force-device-scale-factor=${scale}`] : []),
    `--app=${url}`,
  ]);
}

export function openFirefox(desktop: PrivateDesktop, url: string, { scale = 1, size = [600, 500] }: Appearance = {}) {
  const profile = join(desktop.home, 'firefox');
  // It takes a whole scale from GTK, and any other from a preference.
  const isWhole = Number.isInteger(scale);
  const preferences = { ...FIREFOX_PREFERENCES, ...(!isWhole && { 'layout.css.devPixelsPerPx': String(scale) }) };
  mkdirSync(join(profile, 'chrome'), { recursive: true });
  // As with Chromium's --app, only the page shows.
  writeFileSync(join(profile, 'chrome/userChrome.css'), '#navigator-toolbox { display: none }');
  writeFileSync(
    join(profile, 'user.js'),
    Object.entries(preferences)
      .map((entry) => `user_pref(${entry.map((part) => JSON.stringify(part))});\n`)
      .join(''),
  );
  desktop.open(
    ['firefox-esr', '--no-remote', '--profile', profile, '--width', `${size[0]}`, '--height', `${size[1]}`, url],
    {
      env: { GNOME_ACCESSIBILITY: '1', GDK_SCALE: String(isWhole ? scale : 1) },
    },
  );
}

/** The address of a page with this body, whose title is "Sample". */
export function pageWith(desktop: PrivateDesktop, body: string) {
  const file = join(desktop.home, 'sample.html');
  writeFileSync(file, `<!doctype html><meta charset="utf-8"><title>Sample</title>${body}`);
  return pathToFileURL(file).href;
}
