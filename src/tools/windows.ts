import * as z from 'zod';
import { DaError, quote } from '../base/errors.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { WindowInfo } from '../desktop/engine.ts';
import type { Layout } from '../desktop/layout.ts';
import { requirePlace } from '../desktop/scope.ts';
import { waitUntil } from '../desktop/waiting.ts';
import { changeWindow, placeWindow, windowWhen } from '../desktop/windows/changes.ts';
import { clientWindows, focusWindow } from '../desktop/windows/focus.ts';
import { describeWindows, namedWindow, theOnlyWindow, withTitle } from '../desktop/windows/search.ts';
import { Stack } from '../desktop/windows/stack.ts';
import { gone, shortText, titleMatch, wait } from './arguments.ts';
import { type Data, defineTool } from './tool.ts';

const MOST_WINDOWS = 500;
const LONGEST_TITLE = 500;
const ARRIVAL_MS = 400;
const LARGEST_SIDE = 16_384;

function describeWindow(layout: Layout, window: WindowInfo): Data {
  const { id, pid, app, title, area, isUnplaced, isVisible, isFocused, isMaximized } = window;
  return {
    hwnd: id,
    pid: pid ?? null,
    app,
    title: title.slice(0, LONGEST_TITLE),
    rect: isUnplaced ? null : layout.rectToShared(area),
    isVisible,
    isFocused,
    ...(isMaximized && { isMaximized }),
  };
}

/** Leaves out panels and the wallpaper. */
async function programWindows(desktop: Desktop): Promise<{ windows: WindowInfo[]; own: WindowInfo[] }> {
  const all = await (await desktop.need('windows')).list();
  return { windows: all.filter((window) => !window.isShell), own: clientWindows(await desktop.engine(), all) };
}

export const windowList = defineTool({
  name: 'da_window_list',
  description: 'List the open windows, topmost first. "isClient" marks the window that you run in.',
  effect: 'reads',
  schema: z.strictObject({}),
  async run(_, { desktop }) {
    const [layout, { windows, own }] = await Promise.all([desktop.layout(), programWindows(desktop)]);
    const listed = windows
      .slice(0, MOST_WINDOWS)
      .map((window) => ({ ...describeWindow(layout, window), ...(own.includes(window) && { isClient: true }) }));
    const cut = windows.length > MOST_WINDOWS && {
      note: `Cut to the top ${MOST_WINDOWS} of ${windows.length}. Find another by title with da_wait_for_window.`,
    };
    const { gap } = await desktop.need('windows');
    return { data: { windows: listed, ...(gap && { note: gap }), ...cut } };
  },
});

export const windowFocus = defineTool({
  name: 'da_window_focus',
  description: 'Restore, raise and focus a window, named by hwnd, pid or title, and confirm that it has the focus.',
  effect: 'acts',
  schema: z.strictObject({
    hwnd: z.int().optional(),
    pid: z.int().optional(),
    title: shortText.optional(),
    match: titleMatch,
  }),
  check({ hwnd, pid, title }) {
    if ((hwnd ?? pid ?? title) === undefined)
      throw new DaError('INVALID_ARGUMENT', 'no window is named', 'Give hwnd, pid or title.');
  },
  seeks: () => true,
  async run({ hwnd, pid, title, match }, { desktop, signal }) {
    const wanted = Object.entries({ hwnd, pid, title: title && quote(title) }).filter(
      ([, value]) => value !== undefined,
    );
    const { windows, own } = await programWindows(desktop);
    const candidates = windows.filter(
      (window) => (hwnd ?? window.id) === window.id && (pid ?? window.pid) === window.pid,
    );
    const matches = title === undefined ? candidates : withTitle(candidates, title, match);
    // The client's title often repeats what the agent is working on.
    const others = matches.filter((window) => !own.includes(window));
    const target = theOnlyWindow(
      others.length > 0 ? others : matches,
      windows,
      wanted.map((pair) => pair.join(' ')).join(' and '),
    );
    const focused = await focusWindow(await desktop.need('windows'), target, signal);
    return { data: describeWindow(await desktop.layout(), focused) };
  },
});

const place = z.number().min(-LARGEST_SIDE).max(LARGEST_SIDE).optional();
const side = z.number().min(1).max(LARGEST_SIDE).optional();

export const windowManage = defineTool({
  name: 'da_window_manage',
  description:
    'Move, resize, minimize, maximize, restore or close a window. move and resize take any of x, y, width and height. Closing lets the program ask first.',
  effect: 'acts',
  schema: z.strictObject({
    window: shortText.describe('Window id (hwnd) or title'),
    action: z.enum(['move', 'resize', 'minimize', 'maximize', 'restore', 'close']),
    x: place,
    y: place,
    width: side,
    height: side,
  }),
  check({ action, x, y, width, height }) {
    const isPlacing = action === 'move' || action === 'resize';
    if (isPlacing === ((x ?? y ?? width ?? height) === undefined))
      throw new DaError(
        'INVALID_ARGUMENT',
        isPlacing ? `${action} has no place or size` : `${action} takes no place or size`,
        'Give x, y, width or height with move or resize.',
      );
  },
  async run({ window: name, action, ...wanted }, { desktop, signal }) {
    const [layout, windows, stack] = await Promise.all([desktop.layout(), desktop.need('windows'), Stack.of(desktop)]);
    // The client's title often repeats what the agent is working on, so only its id names it.
    const target = namedWindow(
      stack.windows.filter((window) => !stack.own.includes(window) || window.id === Number(name)),
      name,
    );
    if (action !== 'move' && action !== 'resize') {
      const now = await changeWindow(windows, target, action, signal);
      const note = action === 'close' && {
        note: 'It is still open. It may be asking something; look with da_snapshot.',
      };
      return { data: now ? { ...describeWindow(layout, now), ...note } : { closed: true, title: target.title } };
    }
    requirePlace(target);
    const { window, isAsAsked } = await placeWindow(windows, target, (area) => layout.placed(area, wanted), signal);
    const note = !isAsAsked && { note: 'The window or its manager did not allow exactly that.' };
    return { data: window ? { ...describeWindow(layout, window), ...note } : { closed: true, title: target.title } };
  },
});

export const waitForWindow = defineTool({
  name: 'da_wait_for_window',
  description: 'Wait until a window with this title is open, or is gone.',
  effect: 'reads',
  schema: z.strictObject({ title: shortText, match: titleMatch, gone, ...wait }),
  durationMs: ({ timeoutMs }) => timeoutMs,
  async run(args, { desktop, signal }) {
    const system = await desktop.need('windows');
    let open: WindowInfo[] = [];
    let isFirstLook = true;
    const data = await waitUntil({ ...args, signal, watch: system.watch?.bind(system) }, async () => {
      const { windows, own } = await programWindows(desktop);
      open = windows.filter((window) => !own.includes(window));
      const [found] = withTitle(open, args.title, args.match);
      if (args.gone) return found ? undefined : { gone: true };
      const isArriving = found && !(found.isVisible && (found.isFocused || isFirstLook));
      isFirstLook = false;
      // A window is listed a moment before it shows and has the focus, and keys sent then would go to the old one.
      const arrived =
        isArriving &&
        (await windowWhen(system, found.id, ({ isVisible, isFocused }) => isVisible && isFocused, ARRIVAL_MS, signal));
      return found && describeWindow(await desktop.layout(), arrived || found);
    });
    if (data) return { data };
    throw new DaError(
      'TIMEOUT',
      `after ${args.timeoutMs} ms, ${args.gone ? 'a window still matches' : 'no window matches'} ${quote(args.title)}; open windows: ${describeWindows(open)}`,
      'Check the title, or wait longer.',
    );
  },
});
