// The controls contract in each toolkit, at each scale and under each window manager.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openChromium, openFirefox } from '../../desktops/browsers.ts';
import { Agent } from '../../desktops/client.ts';
import { until } from '../../desktops/processes.ts';
import { openGtkWitness, serveWitnessPage, Witness } from '../../desktops/witness.ts';
import { X11Desktop } from '../../desktops/x11.ts';
import { controlsContract } from '../controls-contract.ts';

const inBrowser = (open) => async (desktop, scale) => {
  const { witness, url } = await serveWitnessPage(desktop.home);
  open(desktop, url, { scale });
  return witness.ready();
};

const TOOLKITS = {
  GTK(desktop, scale) {
    // It scales by whole numbers, and for the rest only enlarges its text.
    desktop.env[Number.isInteger(scale) ? 'GDK_SCALE' : 'GDK_DPI_SCALE'] = String(scale);
    return openGtkWitness(desktop);
  },
  Qt(desktop, scale) {
    const witness = new Witness(join(desktop.home, 'qt-events'));
    desktop.open(['/usr/bin/python3', join(import.meta.dirname, '../../desktops/controls-qt.py'), witness.file], {
      env: { QT_SCALE_FACTOR: String(scale) },
    });
    return witness.ready();
  },
  Chromium: inBrowser(openChromium),
  Firefox: inBrowser(openFirefox),
  'Chromium by Xft.dpi'(desktop, scale) {
    execFileSync('xrdb', ['-nocpp', '-merge'], { env: desktop.env, input: `Xft.dpi: ${96 * scale}\n` });
    return inBrowser(openChromium)(desktop);
  },
};

async function startManager(desktop, manager) {
  const config = join(desktop.home, 'i3.conf');
  writeFileSync(config, '# i3 config file (v4)\nfont pango:DejaVu Sans 9\n');
  desktop.open(manager === 'i3' ? ['i3', '-c', config] : [manager]);
  await until(manager, () => desktop.run('wmctrl', '-m'));
}

function check(toolkit, scale, manager = 'Openbox') {
  const start = async (keep) => {
    const size = { width: 1280 * Math.ceil(scale), height: 800 * Math.ceil(scale) };
    const desktop = keep(await X11Desktop.start({ ...size, windowManager: manager === 'Openbox' }));
    await desktop.startBus();
    if (manager !== 'Openbox') await startManager(desktop, manager);
    const [witness, agent] = await Promise.all([TOOLKITS[toolkit](desktop, scale), Agent.start({ env: desktop.env })]);
    return { agent, witness };
  };
  // i3 tiles its windows, and these programs are too large for the contract's size once they are scaled.
  const lacks =
    manager === 'i3' ? ['placing', 'maximize', 'minimize'] : scale > 1 && toolkit !== 'GTK' ? ['placing'] : [];
  controlsContract(`${toolkit} at ${scale} under ${manager}`, start, { lacks });
}

for (const toolkit of ['GTK', 'Qt', 'Chromium', 'Firefox']) {
  for (const scale of [1, 1.25, 2]) check(toolkit, scale);
  check(toolkit, 1.25, 'xfwm4');
  check(toolkit, 2, 'i3');
}
check('Qt', 1.5);
check('Chromium by Xft.dpi', 1.5);
