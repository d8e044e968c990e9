import * as z from 'zod';
import { DaError } from '../base/errors.ts';
import type { Point } from '../base/geometry.ts';
import type { Button, Pointer } from '../desktop/engine.ts';
import { dragAlong, glide, click as pressAndRelease, whileHolding } from '../desktop/gestures.ts';
import { parseModifiers } from '../desktop/keys.ts';
import type { Layout } from '../desktop/layout.ts';
import { button, clickCount, duration, image, modifiers } from './arguments.ts';
import { type Context, defineTool, type ToolResult } from './tool.ts';

const MOST_POINTS = 10_000;
const MOST_NOTCHES = 1000;
const USUAL_DRAG_MS = 100;
const HIDDEN_NOTE = 'This desktop does not tell where the pointer is.';

const optionalPoint = { x: z.number().optional(), y: z.number().optional(), image };

interface Aim {
  readonly layout: Layout;
  readonly pointer: Pointer;
  readonly pixels: readonly Point[];
}

/** Checks every point before anything moves. */
async function aim(
  { desktop, captures, signal }: Context,
  points: readonly Point[],
  imageName: string | undefined,
): Promise<Aim> {
  const [layout, pointer] = await Promise.all([desktop.layout(), desktop.need('pointer')]);
  const pixels = await captures.locate(desktop, layout, points, imageName);
  signal.throwIfAborted();
  return { layout, pointer, pixels };
}

/** Moves to the point if there is one, then acts there. */
async function actAt(
  context: Context,
  { x, y, image: imageName }: { x?: number; y?: number; image?: string },
  act: (pointer: Pointer) => Promise<void>,
): Promise<ToolResult> {
  const points = x !== undefined && y !== undefined ? [{ x, y }] : [];
  if (points.length === 0 && (x ?? y ?? imageName) !== undefined) {
    throw new DaError('INVALID_ARGUMENT', 'x and y go together', 'Give both, or neither to act where the pointer is.');
  }
  const { layout, pointer, pixels } = await aim(context, points, imageName);
  if (pixels[0]) await pointer.move(pixels[0]);
  await act(pointer);
  if (pixels.length === 0 && pointer.isHidden) return { data: { note: HIDDEN_NOTE } };
  return { data: { ...layout.toShared(pixels[0] ?? (await pointer.position())) } };
}

async function dragThrough(
  context: Context,
  points: readonly Point[],
  args: { button: Button; modifiers?: string[]; durationMs: number; image?: string },
): Promise<ToolResult> {
  const keys = parseModifiers(args.modifiers);
  const { layout, pointer, pixels } = await aim(context, points, args.image);
  await pointer.move(pixels[0]);
  await whileHolding(context.desktop, keys, () =>
    dragAlong(pointer, pixels, args.button, args.durationMs, context.signal),
  );
  return { data: { from: layout.toShared(pixels[0]), to: layout.toShared(pixels[pixels.length - 1]) } };
}

export const getMousePosition = defineTool({
  name: 'da_get_mouse_position',
  description: 'Get the position of the pointer.',
  effect: 'reads',
  schema: z.strictObject({}),
  async run(_, context) {
    const { layout, pointer } = await aim(context, [], undefined);
    const note = pointer.isHidden && { note: `${HIDDEN_NOTE} This is where the server last put it.` };
    return { data: { ...layout.toShared(await pointer.position()), ...note } };
  },
});

export const moveMouse = defineTool({
  name: 'da_move_mouse',
  description: 'Move the pointer, as for hovering.',
  effect: 'acts',
  schema: z.strictObject({ x: z.number(), y: z.number(), image, durationMs: duration.default(0) }),
  durationMs: ({ durationMs }) => durationMs,
  async run({ x, y, image: imageName, durationMs }, context) {
    const { layout, pointer, pixels } = await aim(context, [{ x, y }], imageName);
    // A hidden pointer has no known place to glide from at first.
    const from = durationMs > 0 && (await pointer.position().catch(() => undefined));
    await (from ? glide(pointer, [from, pixels[0]], durationMs, context.signal) : pointer.move(pixels[0]));
    return { data: { ...layout.toShared(pixels[0]) } };
  },
});

export const click = defineTool({
  name: 'da_click',
  description: 'Click at a point, or where the pointer is. For anything with a label, prefer da_click_text.',
  effect: 'acts',
  schema: z.strictObject({ ...optionalPoint, button, count: clickCount, modifiers }),
  run(args, context) {
    const keys = parseModifiers(args.modifiers);
    return actAt(context, args, (pointer) =>
      whileHolding(context.desktop, keys, () => pressAndRelease(pointer, args.button, args.count)),
    );
  },
});

export const doubleClick = defineTool({
  name: 'da_double_click',
  description: 'Double-click at a point, or where the pointer is.',
  effect: 'acts',
  schema: z.strictObject(optionalPoint),
  run: (args, context) => actAt(context, args, (pointer) => pressAndRelease(pointer, 'left', 2)),
});

const dragging = { image, button, modifiers, durationMs: duration.default(USUAL_DRAG_MS) };

export const drag = defineTool({
  name: 'da_drag',
  description: 'Press at x1,y1, move to x2,y2 and release: to move, resize, select or drop.',
  effect: 'acts',
  schema: z.strictObject({ x1: z.number(), y1: z.number(), x2: z.number(), y2: z.number(), ...dragging }),
  durationMs: ({ durationMs }) => durationMs,
  run: (args, context) =>
    dragThrough(
      context,
      [
        { x: args.x1, y: args.y1 },
        { x: args.x2, y: args.y2 },
      ],
      args,
    ),
});

export const drawPath = defineTool({
  name: 'da_draw_path',
  description: 'Hold a button and move through points, as for drawing one stroke.',
  effect: 'acts',
  schema: z.strictObject({
    points: z.array(z.array(z.number()).length(2)).min(2).max(MOST_POINTS).describe('[[x, y], …]'),
    ...dragging,
  }),
  durationMs: ({ durationMs }) => durationMs,
  run: (args, context) =>
    dragThrough(
      context,
      args.points.map(([x, y]) => ({ x, y })),
      args,
    ),
});

const notches = z.number().min(-MOST_NOTCHES).max(MOST_NOTCHES).default(0);
/** A fraction of a notch still scrolls. */
const whole = (amount: number): number => Math.sign(amount) * Math.max(1, Math.round(Math.abs(amount)));

export const scroll = defineTool({
  name: 'da_scroll',
  description:
    'Turn the wheel over a point, or where the pointer is. dx and dy are notches of about three lines; positive is right and down.',
  effect: 'acts',
  schema: z.strictObject({ dx: notches, dy: notches, ...optionalPoint }),
  run(args, context) {
    if (args.dx === 0 && args.dy === 0)
      throw new DaError('INVALID_ARGUMENT', 'there is nothing to scroll by', 'Give dy or dx, such as dy: 3.');
    return actAt(context, args, (pointer) => pointer.scroll(whole(args.dx), whole(args.dy)));
  },
});
