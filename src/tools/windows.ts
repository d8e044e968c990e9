import * as z from 'zod';
import { DaError, quote } from '../base/errors.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { WindowInfo } from '../desktop/engine.ts';
import type { Layout } from '../desktop/layout.ts';
import { offLimits } from '../desktop/off-limits.ts';
import { requirePlace } from '../desktop/scope.ts';
import { TIMES } from '../desktop/timing.ts';
import { waitUntil } from '../desktop/waiting.ts';
import { changeWindow, placeWindow, windowWhen } from '../desktop/windows/changes.ts';
import { awaitWindow, focusWindow } from '../desktop/windows/focus.ts';
import { describeWindows, matchingWindows, type TitleMatch, theOnlyWindow } from '../desktop/windows/selector.ts';
import { Stack } from '../desktop/windows/stack.ts';
import { choosing, gone, shortText, titleMatch, wait, windowName } from './arguments.ts';
import { searchTimeOf } from './targets.ts';
import { type Data, defineTool } from './tool.ts';

const MAX_WINDOWS = 500;
const MAX_TITLE_LENGTH = 500;
const MAX_SIDE = 16_384;

function describeWindow(layout: Layout, window: WindowInfo): Data {
  const { id, pid, app, title, area, isUnplaced, isVisible, isFocused, isMaximized } = window;
  return {
    hwnd: id,
    pid: pid ?? null,
    app,
    title: title.slice(0, MAX_TITLE_LENGTH),
    rect: isUnplaced ? null : layout.rectToShared(area),
    isVisible,
    isFocused,
    ...(isMaximized && { isMaximized }),
  };
}

async function stackOf(desktop: Desktop): Promise<Stack> {
  await desktop.need('windows');
  return Stack.of(desktop, { withPopups: false });
}

export const windowList = defineTool({
  name: 'da_window_list',
  description: 'List the open windows, topmost first. "isClient" marks the window that you run in.',
  effect: 'reads',
  schema: z.strictObject({}),
  async run(_, { desktop, client, call }) {
    const [layout, { programWindows: windows, own, focused }] = await Promise.all([desktop.layout(), stackOf(desktop)]);
    const listed = windows
      .slice(0, MAX_WINDOWS)
      .map((window) => ({ ...describeWindow(layout, window), ...(own.includes(window) && { isClient: true }) }));
    const cut = windows.length > MAX_WINDOWS && {
      note: `Cut to the top ${MAX_WINDOWS} of ${windows.length}. Name another by its title.`,
    };
    if (focused && !own.includes(focused) && !call.parent) client.focus.see(focused);
    const { gap } = await desktop.need('windows');
    return { data: { windows: listed, ...(gap && { note: gap }), ...cut } };
  },
});

/** `title` is the longer way to name a window, which can also be a substring or a pattern. */
const byTitle = { title: shortText.optional(), match: titleMatch };

interface Naming {
  readonly window?: string;
  readonly title?: string;
  readonly match: TitleMatch;
  readonly hwnd?: number;
  readonly pid?: number;
}

function windowsNamed({ programWindows, own }: Stack, { window, title, match, hwnd, pid }: Naming): WindowInfo[] {
  let found = programWindows.filter((one) => (hwnd ?? one.id) === one.id && (pid ?? one.pid) === one.pid);
  const guarded = hwnd === undefined && pid === undefined ? own : [];
  if (window !== undefined) found = matchingWindows(found, guarded, window);
  return title === undefined ? found : matchingWindows(found, guarded, title, match);
}

function describeNaming({ window, title, hwnd, pid }: Naming): string {
  const parts = [hwnd && `hwnd ${hwnd}`, pid && `pid ${pid}`, window && quote(window), title && quote(title)];
  return parts.filter(Boolean).join(' and ');
}

function requireNaming(naming: Naming): void {
  if (describeNaming(naming) === '') throw new DaError('INVALID_ARGUMENT', 'no window is named', 'Give window.');
}

export const windowFocus = defineTool({
  name: 'da_window_focus',
  description: 'Restore, raise and focus a window.',
  effect: 'acts',
  schema: z.strictObject({
    window: windowName,
    hwnd: z.int().min(1).optional(),
    pid: z.int().min(1).optional(),
    ...byTitle,
    timeoutMs: choosing.timeoutMs,
  }),
  check: requireNaming,
  durationMs: searchTimeOf,
  async run(args, context) {
    const { desktop, client, signal } = context;
    const windows = await desktop.need('windows');
    let stack = await stackOf(desktop);
    if (stack.withId(args.hwnd ?? Number(args.window))?.isDenied) throw offLimits();
    if (windowsNamed(stack, args).length === 0) {
      await waitUntil({ timeoutMs: searchTimeOf(args), signal, watch: windows.watch?.bind(windows) }, async () => {
        stack = await stackOf(desktop);
        return windowsNamed(stack, args)[0];
      });
    }
    const target = theOnlyWindow(windowsNamed(stack, args), stack, describeNaming(args));
    context.noteTarget({ window: target });
    const focused = await focusWindow(windows, target, signal);
    client.focus.expect({ window: focused, how: 'seen' });
    return { data: describeWindow(await desktop.layout(), focused) };
  },
});

const place = z.number().min(-MAX_SIDE).max(MAX_SIDE).optional();
const side = z.number().min(1).max(MAX_SIDE).optional();

export const windowManage = defineTool({
  name: 'da_window_manage',
  description:
    'Change a window. move and resize take any of x, y, width and height. Closing lets the program ask first.',
  effect: 'acts',
  schema: z.strictObject({
    window: shortText.describe('Id, title or app'),
    action: z.enum(['move', 'resize', 'minimize', 'maximize', 'restore', 'close']),
    x: place,
    y: place,
    width: side,
    height: side,
    timeoutMs: choosing.timeoutMs,
  }),
  durationMs: searchTimeOf,
  check({ action, x, y, width, height }) {
    const isPlacing = action === 'move' || action === 'resize';
    if (isPlacing === ((x ?? y ?? width ?? height) === undefined))
      throw new DaError(
        'INVALID_ARGUMENT',
        isPlacing ? `${action} has no place or size` : `${action} takes no place or size`,
        'Give x, y, width or height with move or resize.',
      );
  },
  async run({ window: name, action, timeoutMs = TIMES.target, ...wanted }, context) {
    const { desktop, client, signal } = context;
    const [layout, windows] = await Promise.all([desktop.layout(), desktop.need('windows')]);
    const { window: target } = await awaitWindow(context, name, timeoutMs);
    context.noteTarget({ window: target });
    if (action !== 'move' && action !== 'resize') {
      const now = await changeWindow(windows, target, action, signal);
      client.focus.follow(desktop, 'seen');
      const note = action === 'close' && {
        closed: false,
        note: 'It is still open. It may be asking something, or be busy and close later.',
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
  description: 'Wait until a window is open, or is gone.',
  effect: 'reads',
  schema: z.strictObject({ window: windowName, ...byTitle, gone, ...wait }),
  check: requireNaming,
  durationMs: ({ timeoutMs }) => timeoutMs,
  async run(args, { desktop, client, signal }) {
    const windows = await desktop.need('windows');
    let open: WindowInfo[] = [];
    let isFirstLook = true;
    const data = await waitUntil({ ...args, signal, watch: windows.watch?.bind(windows) }, async () => {
      const stack = await stackOf(desktop);
      open = stack.programWindows.filter((window) => !stack.own.includes(window));
      const [found] = windowsNamed(stack, args).filter(
        (window) => open.includes(window) || window.id === Number(args.window),
      );
      if (args.gone) return found ? undefined : { gone: true };
      const isArriving = found && !(found.isVisible && (found.isFocused || isFirstLook));
      isFirstLook = false;
      if (!found) return undefined;
      // A window is listed a moment before it shows and has the focus, and keys sent then would go to the old one.
      const hasArrived = ({ isVisible, isFocused }: WindowInfo): boolean => isVisible && isFocused;
      const window =
        (isArriving && (await windowWhen(windows, found.id, hasArrived, TIMES.windowArrival, signal))) || found;
      client.focus.see(window);
      return describeWindow(await desktop.layout(), window);
    });
    if (data) return { data };
    throw new DaError(
      'TIMEOUT',
      `after ${args.timeoutMs} ms, ${args.gone ? 'a window still matches' : 'no window matches'} ${describeNaming(args)}; open windows: ${describeWindows(open)}`,
      'Check the title, or wait longer.',
    );
  },
});
