// Caja's tree has its icons without their states. The other views give no places for them, or wrong ones.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startAgent, startDesktop } from '../../desktops/fixtures.ts';
import { openProgram } from '../x11/stage.ts';

const NAMES = Array.from({ length: 90 }, (_, index) => `note-${100 + index}.txt`);
const ICON_VIEW = `
store, main, pane = Gtk.ListStore(str), Gtk.Window(title='Letters', default_width=400, default_height=400), Gtk.ScrolledWindow()
for name in ${JSON.stringify(NAMES)}: store.append([name])
icons = Gtk.IconView(model=store, text_column=0, item_width=130)
icons.connect('selection-changed', lambda _: [log('selected ' + store[path][0]) for path in icons.get_selected_items()])
icons.connect('item-activated', lambda _, path: log('opened ' + store[path][0]))
pane.add(icons)
main.add(pane)
main.show_all()`;

async function stage() {
  const desktop = await startDesktop({ width: 1280, height: 900 });
  await desktop.startBus();
  return { desktop, agent: await startAgent({ env: desktop.env }) };
}

async function reach(agent, name) {
  for (const action of ['scroll_into_view', 'select']) await agent.call('da_element', { action, name });
}

test("selects an item of GTK's icon view, in view or not, without opening it", async () => {
  const { desktop, agent } = await stage();
  const program = await openProgram(desktop, ICON_VIEW);
  await agent.outlineWith('note-100.txt');
  for (const name of ['note-101.txt', 'note-140.txt']) await reach(agent, name);
  await expect.poll(program.log).toEqual(['selected note-101.txt', 'selected note-140.txt']);
});

test.for([['caja', '--no-desktop'], ['nemo'], ['thunar']])('%s: reaches a file that is out of view', async (argv) => {
  const { desktop, agent } = await stage();
  const folder = join(desktop.home, 'Letters');
  mkdirSync(folder);
  for (const name of NAMES) writeFileSync(join(folder, name), 'x');
  desktop.open([...argv, folder]);
  await agent.outlineWith('"note-100.txt"');
  await reach(agent, 'note-160.txt');
  await expect
    .poll(async () => (await agent.call('da_snapshot')).text)
    .toMatch(/label .+note-160\.txt.+(selected|1 byte)/);
});
