// The `observe` argument of actions: what the action did to the screen, in the same call.

import { DaError, type ErrorCode, messageOf } from '../base/errors.ts';
import { describeRect, type Rect } from '../base/geometry.ts';
import { isRunning } from '../base/processes.ts';
import type { WindowInfo } from '../desktop/engine.ts';
import type { Layout } from '../desktop/layout.ts';
import { ScreenWatch, type Settling } from '../desktop/settling.ts';
import { briefOfChanges } from '../desktop/snapshot/brief.ts';
import { entryChanges, outlineOf, outlineOfChanges, windowChanges } from '../desktop/snapshot/outline.ts';
import { isSameScope, type Snapshot } from '../desktop/snapshot/snapshots.ts';
import { SETTLE, TIMES } from '../desktop/timing.ts';
import { type View, viewOf } from '../desktop/view.ts';
import { waitUntil } from '../desktop/waiting.ts';
import { Stack } from '../desktop/windows/stack.ts';
import type { ObserveMode } from './arguments.ts';
import { briefWithTabs } from './snapshot.ts';
import { type Context, type Data, imagesOf, type Tool, type ToolResult, textOf } from './tool.ts';

export interface Observation {
  addTo(result: ToolResult): Promise<ToolResult>;
  addToError(error: DaError, hasActed: boolean): Promise<DaError>;
}

const MISSES: readonly ErrorCode[] = [
  'NOT_FOUND',
  'AMBIGUOUS',
  'STALE',
  'TIMEOUT',
  'UNSUPPORTED',
  'DISABLED',
  'SCRIPT_FAILED',
];

const controlsOf = (snapshot: Snapshot): Snapshot => ({
  ...snapshot,
  entries: new Map([...snapshot.entries].filter(([, { element }]) => element.control)),
});

async function snapshotAfter(context: Context, launchedId: number | undefined, isBrief = false): Promise<Snapshot> {
  const { desktop, snapshots } = context;
  const view = async (): Promise<View> => {
    const [layout, stack] = await Promise.all([desktop.layout(), Stack.of(desktop)]);
    // A desktop may keep the focus from a program that has just started.
    const launched = stack.withId(launchedId);
    return viewOf(layout, stack, launched && launched.pid !== stack.front?.pid ? launched : stack.front);
  };
  const first = await snapshots.take(context, await view(), isBrief);
  // A dialog that lingered may have gone while it was read.
  const later = await view();
  const now = later.window?.id === first.view.window?.id ? first : await snapshots.take(context, later, isBrief);
  if (now.view.window && !context.call.parent) context.client.focus.see(now.view.window);
  return now;
}

/** It needs no look before the action, as it gives either all of the window or what the client does not know yet. */
async function briefText(context: Context, now: Snapshot): Promise<string> {
  const { snapshots, client } = context;
  const earlier = snapshots.baselineOf(now, client);
  snapshots.report(now, client);
  return (earlier && briefOfChanges(earlier, now)) ?? briefWithTabs(context, now);
}

function changesText(
  { snapshots, client }: Context,
  before: Snapshot | undefined,
  now: Snapshot,
  changed: Rect | undefined,
): string {
  const isSameWindow = before && isSameScope(before, now);
  const earlier = [snapshots.baselineOf(now, client), isSameWindow ? before : undefined].filter(
    (snapshot) => snapshot !== undefined,
  );
  const windows = before ? windowChanges(before, now) : [];
  if (earlier.length === 0) {
    snapshots.report(now, client);
    return [...windows.filter((line) => line.startsWith('Closed')), outlineOf(now)].join('\n');
  }
  // Where no pixel changed but a caret, another reading of them is no news.
  const differences =
    isSameWindow && !changed ? entryChanges(earlier.map(controlsOf), controlsOf(now)) : entryChanges(earlier, now);
  const changes = [...windows, ...differences];
  if (changes.length === 0)
    return changed
      ? `No element changed, but the pixels of ${describeRect(now.view.layout.rectToShared(changed))} did.`
      : 'Nothing changed.';
  snapshots.report(now, client);
  return outlineOfChanges(now, changes);
}

function unrestText({ restless, moving }: Settling, layout: Layout): string {
  if (restless)
    return `\nStill changing: ${describeRect(layout.rectToShared(restless))}. da_wait_for_idle waits longer.`;
  return moving ? `\nStill moving, as before the action: ${describeRect(layout.rectToShared(moving))}.` : '';
}

/** A program takes far longer to show its first window than a window takes to answer. Gives it, or why none came. */
async function untilNewWindow(
  { desktop, signal }: Context,
  known: Stack,
  pid: unknown,
): Promise<{ id?: number; absence?: string }> {
  const { windows } = await desktop.engine();
  if (!windows) return {};
  const isNew = ({ id, title, isVisible, isSplash }: WindowInfo): boolean =>
    isVisible &&
    !isSplash &&
    title !== '' &&
    known.withId(id)?.title !== title &&
    !known.own.some((own) => own.id === id);
  let lastRan = performance.now();
  const wait = { timeoutMs: TIMES.launch, intervalMs: 200, signal, watch: windows.watch?.bind(windows) };
  const ending = await waitUntil(wait, async () => {
    const opened = (await windows.list()).find(isNew);
    if (opened) return { id: opened.id };
    if (typeof pid === 'number' && isRunning(pid)) lastRan = performance.now();
    return performance.now() - lastRan < TIMES.handover
      ? undefined
      : { absence: 'It has ended without a window. To see its output, launch it with timeoutMs.\n' };
  });
  return ending ?? { absence: `No window has appeared in ${TIMES.launch / 1000} s.\n` };
}

/** Looks before the action. What it returns adds the outcome to the action's result. */
export async function beginObservation(tool: Tool, mode: ObserveMode, context: Context): Promise<Observation> {
  const { desktop, snapshots, signal } = context;
  const isPicture = mode === 'screenshot' || mode === 'thumbnail';
  const looking = context.plan(
    isPicture ? 'da_screenshot' : 'da_snapshot',
    mode === 'thumbnail' ? { thumbnail: true } : {},
  );
  const [layout, stack] = await Promise.all([desktop.layout(), Stack.of(desktop)]);
  const isLaunch = tool.effect === 'launches';
  const watch = await ScreenWatch.begin(desktop, { layout });
  const hadPicture = context.client.hasCurrentPicture;
  const before =
    mode === 'changes' && !isLaunch ? await snapshots.take(context, viewOf(layout, stack, stack.front)) : undefined;
  await watch.restartPastMotion(signal);

  async function outcome(result: ToolResult): Promise<ToolResult> {
    const { pid, exitCode } = 'data' in result ? result.data : ({} as Data);
    const { id, absence = '' } = isLaunch && !exitCode ? await untilNewWindow(context, stack, pid) : {};
    if ((await (await desktop.engine()).windows?.caughtUp?.(TIMES.busyProgram)) === false)
      context.call.notes.push('The program does not respond, and may still act on this input. Do not repeat it.');
    const settling = await watch.settle(isLaunch ? SETTLE.afterLaunch : SETTLE.afterAction, signal);
    const { changed } = settling;
    const unrest = unrestText(settling, layout);
    context.client.hasCurrentPicture = hadPicture && !changed;
    if (mode === 'brief')
      return { text: `${absence}${await briefText(context, await snapshotAfter(context, id, true))}${unrest}` };
    if (mode === 'changes')
      return { text: `${absence}${changesText(context, before, await snapshotAfter(context, id), changed)}${unrest}` };
    if (context.client.hasCurrentPicture) return { text: `${absence}Nothing changed.${unrest}` };
    const shot = await looking.run(signal);
    if (!context.call.parent) context.client.focus.follow(desktop, 'seen');
    return { text: `${absence}${changed ? '' : 'Nothing changed. '}${textOf(shot)}${unrest}`, images: imagesOf(shot) };
  }

  async function addTo(result: ToolResult): Promise<ToolResult> {
    // An error here would read as if the action had not been done, and invite a second one.
    const seen = await outcome(result).catch((error) => ({
      text: `The action was done, but looking afterwards failed: ${messageOf(error)}`,
    }));
    return { text: `${textOf(result)}\n${textOf(seen)}`, images: [...imagesOf(result), ...imagesOf(seen)] };
  }

  async function addToError(error: DaError, hasActed: boolean): Promise<DaError> {
    const withText = (text: string): DaError => new DaError(error.code, error.reason, text, error);
    if (hasActed && !isPicture) return withText(textOf(await addTo({ text: error.nextStep })));
    if (mode !== 'brief' || !MISSES.includes(error.code)) return error;
    // After a wrong name, the outline gives the caller the window's real names to choose from.
    const look = async (): Promise<string> => briefText(context, await snapshotAfter(context, undefined, true));
    return look().then(
      (text) => withText(`${error.nextStep}\n${text}`),
      () => error,
    );
  }
  return { addTo, addToError };
}
