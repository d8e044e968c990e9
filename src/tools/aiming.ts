// Where a pointer tool acts: at points, or at what refs stand for.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { DaError, quote } from '../base/errors.ts';
import { areaOf, contains, type Point, sameRect } from '../base/geometry.ts';
import { ElementHandle } from '../desktop/actions/handle.ts';
import { CONTAINERS } from '../desktop/elements/element.ts';
import type { Pointer, WindowInfo } from '../desktop/engine.ts';
import type { Layout } from '../desktop/layout.ts';
import type { Locator } from '../desktop/target.ts';
import { Stack } from '../desktop/windows/stack.ts';
import { image, ref } from './arguments.ts';
import { anchorOf } from './targets.ts';
import type { Context, Data, Services } from './tool.ts';

export interface Spot {
  readonly x?: number;
  readonly y?: number;
  readonly ref?: string;
}

export interface Aim {
  readonly layout: Layout;
  readonly pointer: Pointer;
  readonly pixels: readonly Point[];
  /** What each ref stands for. */
  readonly handles: readonly ElementHandle[];
}

export interface AimOptions {
  /** The capture that the points are in. */
  readonly image?: string;
  /** False for moving and scrolling, which press nothing. */
  readonly presses?: boolean;
}

export const optionalSpot = { x: z.number().optional(), y: z.number().optional(), ref, image };

/** A list of windows that is newer than this saves a click the time of taking one. */
const MAX_LIST_AGE_MS = 1000;

function prepared(pointer: Pointer): Pointer {
  pointer.prepare?.();
  return pointer;
}

const invalid = (cause: string, nextStep: string): DaError => new DaError('INVALID_ARGUMENT', cause, nextStep);

/** Some models fill in every optional number with 0. */
const withoutPlaceholder = (spot: Spot): Spot =>
  spot.ref !== undefined && spot.x === 0 && spot.y === 0 ? { ref: spot.ref } : spot;

/** `suffix` ends the arguments' names, as in x1. */
export function checkSpot(spot: Spot, { refs }: Services, isNeeded: boolean, suffix = ''): void {
  const { x, y, ref: name } = withoutPlaceholder(spot);
  const point = `x${suffix} and y${suffix}`;
  const named = `ref${suffix}`;
  if ((x === undefined) !== (y === undefined))
    throw invalid(
      `${point} go together`,
      isNeeded ? `Give both, or ${named}.` : 'Give both, or neither to act where the pointer is.',
    );
  if (x !== undefined && name !== undefined) throw invalid(`${named} excludes ${point}`, 'Give one or the other.');
  if (isNeeded && x === undefined && name === undefined)
    throw invalid(`${point} are missing`, `Give them, or ${named}.`);
  if (name !== undefined) refs.get(name);
}

export function checkOptionalSpot(args: Spot & { image?: string }, services: Services): void {
  checkSpot(args, services, false);
  if (args.image !== undefined && args.x === undefined)
    throw invalid('image needs x and y', 'Give both, or leave image out.');
}

/** Exact wherever the client has a window of its own, which must take no click. Otherwise it only informs recordings. */
async function stackForPoints({ desktop }: Context): Promise<Stack> {
  const list = desktop.history.lastList;
  const isUsable = list && list.own.length === 0 && performance.now() - list.time < MAX_LIST_AGE_MS;
  return isUsable ? new Stack(list.windows, [], []) : Stack.of(desktop);
}

/** The name of what the client's last snapshot of the window had at a point. */
function locatorAt(
  { snapshots, refs, client }: Context,
  point: Point,
  window: WindowInfo | undefined,
): Locator | undefined {
  const snapshot = snapshots
    .seenBy(client)
    .find(({ view }) => contains(view.area, point) && view.stack.windowAt(point)?.id === window?.id);
  const then = snapshot?.view.stack.withId(window?.id);
  if (!snapshot || (then && window && !sameRect(then.area, window.area))) return undefined;
  const [smallest] = [...snapshot.entries]
    .filter(
      ([, { element }]) =>
        contains(element.box, point) && !CONTAINERS.has(element.kind) && !element.states.includes('multiline'),
    )
    .sort(([, a], [, b]) => areaOf(a.element.box) - areaOf(b.element.box));
  return smallest && smallest[1].kind !== 'slider' ? refs.find(smallest[0])?.locator : undefined;
}

function requireNotOwn(stack: Stack, points: readonly Point[], pictured: WindowInfo | undefined): void {
  const own = points
    .map((point) => stack.windowAt(point))
    .find((window) => window && !window.isUnplaced && stack.own.includes(window));
  if (!own || own.id === pictured?.id) return;
  throw new DaError(
    'PERMISSION_DENIED',
    `that point is in ${quote(own.title)}, the client's own window, so nothing was pressed`,
    `Raise the window that you mean. If you do mean this one, look with window ${own.id} and use that look's refs or image.`,
  );
}

/** Finding one end of a drag takes time, in which the other may move. They are found in turn until one has stayed. */
async function settleEnds(ends: readonly ElementHandle[], pixels: Point[]): Promise<void> {
  for (let at = 0; ; at = 1 - at) {
    const point = await ends[at].point();
    if (isDeepStrictEqual(point, pixels[at])) return;
    pixels[at] = point;
  }
}

/** Finds every pixel before anything moves. A spot that names nothing gives none. */
export async function aim(
  context: Context,
  given: readonly Spot[],
  { image: imageName, presses = true }: AimOptions,
): Promise<Aim> {
  const { desktop, captures, refs, signal } = context;
  const spots = given.map(withoutPlaceholder);
  const hasPoints = spots.some(({ ref: name }) => name === undefined);
  // In a batch, the step before may have been a click that its program has not finished with.
  await (await desktop.engine()).inputHandled?.();
  const [layout, pointer, stack] = await Promise.all([
    desktop.layout(),
    desktop.need('pointer').then(prepared),
    hasPoints ? stackForPoints(context) : undefined,
  ]);
  const points = spots.flatMap(({ x, y }) => (x !== undefined && y !== undefined ? { x, y } : []));
  const located = await captures.locate(desktop, layout, points, imageName);
  if (presses && stack && stack.own.length > 0) {
    // Only where a button goes down and comes up does a window take it.
    const pressed =
      points.length > 0
        ? [located[0], located[located.length - 1]]
        : pointer.isHidden
          ? []
          : [await pointer.position()];
    requireNotOwn(stack, pressed, imageName === undefined ? undefined : captures.get(imageName, layout).window);
  }
  const pixels: Point[] = [];
  const handles = new Map<number, ElementHandle>();
  let pointCount = 0;
  for (const { x, ref: name } of spots) {
    if (name !== undefined) {
      const handle = ElementHandle.ofRef(context, refs.get(name));
      handles.set(pixels.length, handle);
      pixels.push(await handle.point({ scrolls: false, allowsDisabled: !presses }));
    } else if (x !== undefined) pixels.push(located[pointCount++]);
  }
  if (handles.size > 1) await settleEnds([...handles.values()], pixels);
  await pointer.checkPath?.(pixels);
  signal.throwIfAborted();
  const isStroke = pixels.length > 2;
  for (const [index, point] of (isStroke ? pixels.slice(0, 1) : pixels).entries()) {
    const window = stack?.windowAt(point);
    const handle = handles.get(index);
    if (handle) handle.announce(point);
    else
      context.noteTarget({
        window,
        point,
        ...(isStroke ? { path: pixels } : { locator: locatorAt(context, point, window) }),
      });
  }
  return { layout, pointer, pixels, handles: [...handles.values()] };
}

export function hitBy({ handles: [handle] }: Aim): Data {
  return handle
    ? { on: `${handle.element.kind} ${handle.element.name.slice(0, 200)}`.trim(), ...anchorOf(handle) }
    : {};
}
