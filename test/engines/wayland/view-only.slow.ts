// GNOME's portal, with its RemoteDesktop interface left out, plays a desktop that can only share its screen.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startAgent } from '../../desktops/fixtures.ts';
import { GnomeDesktop } from '../../desktops/gnome.ts';
import { consent } from './desktops.ts';

test('without the RemoteDesktop portal, the screen is seen and input is refused with the cause', {
  timeout: 300_000,
}, async () => {
  const desktop = await GnomeDesktop.start();
  onTestFinished(() => desktop.stop());
  const folder = join(desktop.home, 'portals');
  const definition = readFileSync('/usr/share/xdg-desktop-portal/portals/gnome.portal', 'utf8');
  mkdirSync(folder);
  writeFileSync(join(folder, 'gnome.portal'), definition.replace('org.freedesktop.impl.portal.RemoteDesktop;', ''));
  desktop.env.XDG_DESKTOP_PORTAL_DIR = folder;
  await desktop.startPortals();
  const agent = await startAgent({ env: desktop.env });
  expect((await consent(desktop, agent, 'view only')).data.displays).toHaveLength(1);
  expect((await agent.call('da_screenshot')).image).toBeDefined();
  expect((await agent.try('da_click', { x: 300, y: 300 })).text).toMatch(/^UNSUPPORTED.*seen but not operated/);
});
