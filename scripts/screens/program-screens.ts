// Screens of real GTK and Qt programs, labelled by their accessibility trees.
import { mkdirSync, writeFileSync } from 'node:fs';
import dbus from 'dbus-native';
import { sleep, until } from '../../test/desktops/processes.ts';
import { X11Desktop } from '../../test/desktops/x11.ts';
import type { LabelledField, Labels, Target } from './labels.ts';
import { Random } from './random.ts';

const PROGRAMS = [
  { argv: ['gtk3-widget-factory'] },
  { argv: ['featherpad'], keys: 'ctrl+shift+p' },
  { argv: ['zenity', '--file-selection', '--filename=/usr/share/'] },
  { argv: ['mousepad', '--preferences'] },
  { argv: ['gtk3-demo', '--run=list_store'] },
  { argv: ['featherpad'], keys: 'ctrl+p' },
  { argv: ['mousepad'], keys: 'alt+e' },
];
/** Dialogs with many fields, for seeds from `FIRST_DIALOG_SEED` on. */
const DIALOGS = [
  { argv: ['geany', '-i'], keys: 'ctrl+alt+p' },
  { argv: ['geany', '-i'], keys: 'ctrl+shift+f' },
  { argv: ['mousepad', '--preferences'] },
  { argv: ['gtk3-demo', '--run=sizegroup'] },
  { argv: ['gtk3-demo', '--run=spinbutton'] },
  { argv: ['featherpad'], keys: 'ctrl+shift+p' },
  { argv: ['featherpad'], keys: 'ctrl+p' },
  { argv: ['geany', '-i'], keys: 'ctrl+h' },
  { argv: ['mousepad'], keys: 'ctrl+r' },
  { argv: ['mousepad'], keys: 'ctrl+shift+s' },
];
const FIRST_DIALOG_SEED = 2000;
const FIELD_TYPES: Partial<Record<string, string>> = {
  text: 'text',
  'password text': 'password',
  'combo box': 'select',
  'spin button': 'spin',
};
const LABELLED_BY = 2;
const FONTS = ['Cantarell 11', 'DejaVu Sans 9', 'Noto Sans 10', 'Roboto 10', 'Inter 9', 'Liberation Sans 12'];
const KINDS: Partial<Record<string, string>> = {
  'push button': 'button',
  'toggle button': 'button',
  'check box': 'checkbox',
  'radio button': 'radio',
  label: 'label',
  menu: 'menu',
  'menu item': 'menu-item',
  'page tab': 'other',
  'table cell': 'other',
  'table column header': 'other',
};
/** Bits of the two words of a state. */
const SHOWING = 1 << 25;
const CHECKED = 1 << 4;
const INDETERMINATE = 1 << 0;

type Node = readonly [bus: string, path: string];
type Ask = <T>(node: Node, method: string, signature?: string, ...body: unknown[]) => Promise<T>;

const holds = ([x, y, width, height]: readonly number[], box: readonly number[]): boolean =>
  box[0] >= x && box[1] >= y && box[0] + box[2] <= x + width && box[1] + box[3] <= y + height;

async function labelOf(ask: Ask, node: Node): Promise<string | undefined> {
  const relations = await ask<[number, Node[]][]>(node, 'org.a11y.atspi.Accessible.GetRelationSet');
  const label = relations.find(([type]) => type === LABELLED_BY)?.[1][0];
  return label && ask<string>(label, 'org.freedesktop.DBus.Properties.Get', 'ss', 'org.a11y.atspi.Accessible', 'Name');
}

type Labelled = Target | LabelledField;

async function targetsUnder(ask: Ask, node: Node, clip: readonly number[], parentRole: string): Promise<Labelled[]> {
  const [[state, moreState], role, text, box, children] = await Promise.all([
    ask<number[]>(node, 'org.a11y.atspi.Accessible.GetState'),
    ask<string>(node, 'org.a11y.atspi.Accessible.GetRoleName'),
    ask<string>(node, 'org.freedesktop.DBus.Properties.Get', 'ss', 'org.a11y.atspi.Accessible', 'Name'),
    ask<number[]>(node, 'org.a11y.atspi.Component.GetExtents', 'u', 0).catch(() => [0, 0, 0, 0]),
    ask<Node[]>(node, 'org.a11y.atspi.Accessible.GetChildren'),
  ]);
  if (!(state & SHOWING)) return [];
  const type = FIELD_TYPES[role];
  const label = type && holds(clip, box) ? await labelOf(ask, node) : undefined;
  if (type && label) return [{ label, box, type }];
  const below: Labelled[] = [];
  // Qt reports what is scrolled out of a dialog as showing.
  const inner =
    ['scroll pane', 'dialog', 'filler', 'panel'].includes(role) && box[2] > 0 && holds(clip, box) ? box : clip;
  for (const child of children.slice(0, 120)) below.push(...(await targetsUnder(ask, child, inner, role)));
  // A name that has no room in its box belongs to an icon.
  const isWritten = /^\P{C}{2,40}$/u.test(text) && box[2] > 1.4 * box[3] && box[2] > text.length * 0.2 * box[3];
  const kind = role.startsWith('menu') ? (parentRole === 'menu bar' ? 'menu' : 'menu-item') : KINDS[role];
  if (!kind || !isWritten || !holds(clip, box) || below.some((one) => 'text' in one && one.text === text.trim()))
    return below;
  return [
    {
      text: text.trim(),
      box,
      kind,
      checked:
        (kind === 'checkbox' || kind === 'radio') && !(moreState & INDETERMINATE)
          ? Boolean(state & CHECKED)
          : undefined,
    },
    ...below,
  ];
}

async function readTargets(desktop: X11Desktop, screen: readonly number[]): Promise<Labelled[]> {
  const session = dbus.createClient({ busAddress: desktop.env.DBUS_SESSION_BUS_ADDRESS });
  const busAddress = await session.invoke<string>({
    destination: 'org.a11y.Bus',
    path: '/org/a11y/bus',
    interface: 'org.a11y.Bus',
    member: 'GetAddress',
  });
  const bus = dbus.createClient({ busAddress });
  const ask: Ask = async ([destination, path], method, signature, ...body) =>
    bus.invoke({
      destination,
      path,
      interface: method.replace(/\.\w+$/, ''),
      member: method.split('.').at(-1),
      signature,
      body,
    });
  try {
    const childrenOf = (node: Node): Promise<Node[]> => ask(node, 'org.a11y.atspi.Accessible.GetChildren');
    const programs = await childrenOf(['org.a11y.atspi.Registry', '/org/a11y/atspi/accessible/root']);
    const windows = await Promise.all(
      (await Promise.all(programs.map(childrenOf))).flat().map((window) => targetsUnder(ask, window, screen, '')),
    );
    return windows.findLast((targets) => targets.length > 0) ?? [];
  } finally {
    for (const client of [session, bus]) client.connection.end();
  }
}

export async function makeProgramScreen(folder: string, seed: number, locale?: string): Promise<void> {
  const random = new Random(seed);
  const { argv, keys } = seed < FIRST_DIALOG_SEED ? PROGRAMS[seed % PROGRAMS.length] : DIALOGS[seed % DIALOGS.length];
  const font = random.pick(FONTS);
  const isDark = seed % 3 > 0;
  const smoothing = random.pick(['rgb', 'none']);
  const desktop = await X11Desktop.start({ width: 1920, height: 1080 });
  try {
    mkdirSync(`${desktop.home}/.config/gtk-3.0`, { recursive: true });
    writeFileSync(
      `${desktop.home}/.config/gtk-3.0/settings.ini`,
      `[Settings]\ngtk-font-name=${font}\ngtk-xft-rgba=${smoothing}\n`,
    );
    if (locale) Object.assign(desktop.env, { LANGUAGE: locale, LC_ALL: 'en_US.UTF-8' });
    await desktop.startBus();
    // Qt looks for the accessibility bus only once, as it starts.
    desktop.run('dbus-send', '--print-reply', '--dest=org.a11y.Bus', '/org/a11y/bus', 'org.a11y.Bus.GetAddress');
    desktop.open(argv, { env: isDark ? { GTK_THEME: 'Adwaita:dark', QT_STYLE_OVERRIDE: 'adwaita-dark' } : {} });
    await until('the window', () => desktop.run('xdotool', 'getactivewindow'));
    await sleep(1000);
    if (keys) desktop.run('xdotool', 'key', keys);
    await sleep(1000);
    const targets = await readTargets(desktop, [0, 0, 1920, 1080]);
    desktop.run('scrot', '-o', `${folder}/program-${seed}.png`);
    const labels: Labels = {
      source: `${argv.join(' ')}, ${isDark ? 'dark' : 'light'}; labelled by its accessibility tree`,
      targets: targets.filter((one) => 'text' in one),
      fields: targets.filter((one) => 'label' in one),
    };
    writeFileSync(`${folder}/program-${seed}.json`, JSON.stringify(labels));
  } finally {
    await desktop.stop();
  }
}
