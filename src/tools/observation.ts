// The `observe` argument of actions: what the action did to the screen, in the same call.
import { messageOf } from '../base/errors.ts';
import { describeRect, type Rect } from '../base/geometry.ts';
import { ScreenWatch, USUAL_PATIENCE } from '../desktop/settling.ts';
import { itemChanges, outlineOf, outlineOfChanges, windowChanges } from '../desktop/snapshot/outline.ts';
import { isSameScope, type Snapshot } from '../desktop/snapshot/snapshots.ts';
import { viewOf } from '../desktop/snapshot/survey.ts';
import { Stack } from '../desktop/stack.ts';
import { waitUntil } from '../desktop/waiting.ts';
import { resolveView } from './snapshot.ts';
import { type Context, imagesOf, type Tool, type ToolResult, textOf } from './tool.ts';

const START_MS = 15_000;

type Conclude = (result: ToolResult) => Promise<ToolResult>;

async function changesText(context: Context, before: Snapshot | undefined, changed: Rect | undefined): Promise<string> {
  const { snapshots, signal } = context;
  const now = await snapshots.take(await resolveView(context, {}), signal);
  const isSameWindow = before && isSameScope(before, now);
  const earlier = [snapshots.lastReportedLike(now), isSameWindow ? before : undefined].filter(
    (snapshot) => snapshot !== undefined,
  );
  const windows = before ? windowChanges(before, now) : [];
  if (earlier.length === 0) {
    snapshots.noteReported(now);
    return [...windows.filter((line) => line.startsWith('Closed')), outlineOf(now)].join('\n');
  }
  const changes = [...windows, ...itemChanges(earlier, now)];
  if (changes.length === 0)
    return changed
      ? `No element changed, but the pixels of ${describeRect(now.view.layout.rectToShared(changed))} did.`
      : 'Nothing changed.';
  snapshots.noteReported(now);
  return outlineOfChanges(now, changes);
}

/** A program takes far longer to show its first window than a window takes to answer a click. */
async function untilNewWindow({ desktop, signal }: Context, known: Stack): Promise<void> {
  const { windows } = await desktop.engine();
  if (!windows) return;
  const isNew = ({ id, title, isVisible }: Stack['windows'][number]): boolean =>
    isVisible && title !== '' && known.withId(id)?.title !== title && !known.own.some((own) => own.id === id);
  await waitUntil({ timeoutMs: START_MS, signal, watch: windows.watch?.bind(windows) }, async () =>
    (await windows.list()).find(isNew),
  );
}

/** Looks before the action. What it returns adds the outcome to the action's result. */
export async function beginObservation(
  tool: Tool,
  mode: 'changes' | 'screenshot',
  context: Context,
): Promise<Conclude> {
  const { desktop, snapshots, signal } = context;
  const looking = context.plan(mode === 'changes' ? 'da_snapshot' : 'da_screenshot', {});
  const [layout, stack] = await Promise.all([desktop.layout(), Stack.of(desktop)]);
  const isLaunch = tool.effect === 'launches';
  const before =
    mode === 'changes' && !isLaunch ? await snapshots.take(viewOf(layout, stack, stack.front), signal) : undefined;
  const watch = await ScreenWatch.begin(desktop, { layout });

  async function outcome(result: ToolResult): Promise<ToolResult> {
    const hasFailed = 'data' in result && Boolean(result.data.exitCode);
    if (isLaunch && !hasFailed) await untilNewWindow(context, stack);
    const { changed, restless } = await watch.settle(
      isLaunch ? { ...USUAL_PATIENCE, quietMs: 500, animationMs: 1500 } : USUAL_PATIENCE,
      signal,
    );
    const unrest = restless
      ? `\nStill changing: ${describeRect(layout.rectToShared(restless))}. da_wait_for_idle waits longer.`
      : '';
    if (mode === 'changes') return { text: `${await changesText(context, before, changed)}${unrest}` };
    if (!changed) return { text: `Nothing changed.${unrest}` };
    const shot = await looking.run(signal);
    return { text: `${textOf(shot)}${unrest}`, images: imagesOf(shot) };
  }

  return async (result) => {
    // An error here would read as if the action had not been done, and invite a second one.
    const seen = await outcome(result).catch((error) => ({
      text: `The action was done, but looking afterwards failed: ${messageOf(error)}`,
    }));
    return { text: `${textOf(result)}\n${textOf(seen)}`, images: [...imagesOf(result), ...imagesOf(seen)] };
  };
}
