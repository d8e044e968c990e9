import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { locateColour } from '../desktops/fixtures.ts';

/** Opens window-gtk.py. `run` gives it a line of Python. */
export async function openWindow(desktop, app, title, x = 100, untilOpen = (name) => desktop.untilFocused(name)) {
  const log = join(desktop.home, `${app}.log`);
  const argv = ['/usr/bin/python3', join(import.meta.dirname, 'window-gtk.py'), log, app, title, String(x)];
  const { stdin } = desktop.open(argv, { stdio: ['pipe', 'ignore', 'ignore'] });
  await untilOpen(title);
  return {
    id: desktop.hasWindowManager && desktop.run('xdotool', 'getactivewindow').trim(),
    run: (line) => stdin.write(`${line}\n`),
    input: () => readFileSync(log, 'utf8').split('\n').slice(0, -1),
  };
}

/** The box around what is red in a screenshot, if anything is. */
export async function redIn({ image }) {
  const { box } = await locateColour(image.bytes, [255, 0, 0]);
  return box.width > 0 ? box : undefined;
}
