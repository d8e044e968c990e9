import * as z from 'zod';
import { DaError } from '../base/errors.ts';
import { swappedRowNote } from '../desktop/actions/swapped-rows.ts';
import type { Button, Pointer } from '../desktop/engine.ts';
import {
  dragAlong,
  glide,
  moveAnd,
  click as pressAndRelease,
  separateClicks,
  whileHolding,
} from '../desktop/input/gestures.ts';
import { movePointer } from '../desktop/input/interruption.ts';
import { parseModifiers } from '../desktop/input/keys.ts';
import { aim, checkOptionalSpot, checkSpot, hitBy, optionalSpot, type Spot } from './aiming.ts';
import { button, clickCount, duration, image, modifiers, ref } from './arguments.ts';
import { type Context, type Data, defineTool, type ToolResult } from './tool.ts';

const MAX_POINTS = 10_000;
const DEFAULT_DRAG_MS = 100;
const DEFAULT_HOLD_MS = 30_000;
const HIDDEN_NOTE = 'This desktop does not tell where the pointer is.';

/** Moves to the spot if there is one, then acts there. */
async function actAt(
  context: Context,
  args: Spot & { image?: string },
  act: (pointer: Pointer) => Promise<void>,
): Promise<{ data: Data }> {
  const target = await aim(context, [args], args);
  const { layout, pointer, pixels, handles } = target;
  await (pixels[0] ? moveAnd(pointer, pixels[0], context.signal, () => act(pointer)) : act(pointer));
  context.client.focus.follow(context.desktop, 'used');
  if (pixels.length === 0 && pointer.isHidden) return { data: { note: HIDDEN_NOTE } };
  const note = handles[0] && (await swappedRowNote(handles[0], pixels[0]));
  return {
    data: { ...layout.toShared(pixels[0] ?? (await pointer.position())), ...hitBy(target), ...(note && { note }) },
  };
}

async function dragThrough(
  context: Context,
  spots: readonly Spot[],
  args: { button: Button; modifiers?: string[]; durationMs: number; image?: string },
): Promise<ToolResult> {
  const keys = parseModifiers(args.modifiers);
  context.heldButtons.requireFree(args.button);
  const { layout, pointer, pixels } = await aim(context, spots, args);
  await movePointer(pointer, pixels[0]);
  await whileHolding(context.desktop, keys, () =>
    dragAlong(pointer, pixels, args.button, args.durationMs, context.signal),
  );
  context.client.focus.follow(context.desktop, 'used');
  return { data: { from: layout.toShared(pixels[0]), to: layout.toShared(pixels[pixels.length - 1]) } };
}

export const getMousePosition = defineTool({
  name: 'da_get_mouse_position',
  description: 'Get the position of the pointer.',
  effect: 'reads',
  schema: z.strictObject({}),
  async run(_, { desktop }) {
    const [layout, pointer] = await Promise.all([desktop.layout(), desktop.need('pointer')]);
    const note = pointer.isHidden && { note: `${HIDDEN_NOTE} This is where the server last put it.` };
    return { data: { ...layout.toShared(await pointer.position()), ...note } };
  },
});

export const moveMouse = defineTool({
  name: 'da_move_mouse',
  description: 'Move the pointer, as for hovering.',
  effect: 'acts',
  schema: z.strictObject({ ...optionalSpot, durationMs: duration.default(0) }),
  check: (args, services) => checkSpot(args, services, true),
  durationMs: ({ durationMs }) => durationMs,
  async run({ image: imageName, durationMs, ...spot }, context) {
    const { layout, pointer, pixels } = await aim(context, [spot], { image: imageName, presses: false });
    // A hidden pointer has no known place to glide from at first.
    const from = durationMs > 0 && (await pointer.position().catch(() => undefined));
    await (from ? glide(pointer, [from, pixels[0]], durationMs, context.signal) : movePointer(pointer, pixels[0]));
    return { data: { ...layout.toShared(pixels[0]) }, isSettled: true };
  },
});

export const click = defineTool({
  name: 'da_click',
  description: 'Click a ref, a point, or where the pointer is.',
  effect: 'acts',
  schema: z.strictObject({ ...optionalSpot, button, count: clickCount, modifiers }),
  check(args, services) {
    checkOptionalSpot(args, services);
    parseModifiers(args.modifiers);
  },
  async run(args, context) {
    const keys = parseModifiers(args.modifiers);
    context.heldButtons.requireFree(args.button);
    await separateClicks(context.desktop, args.count, context.signal);
    return actAt(context, args, (pointer) =>
      whileHolding(context.desktop, keys, () => pressAndRelease(pointer, args.button, args.count)),
    );
  },
});

export const doubleClick = defineTool({
  name: 'da_double_click',
  description: 'Double-click a ref, a point, or where the pointer is.',
  effect: 'acts',
  schema: z.strictObject(optionalSpot),
  check: checkOptionalSpot,
  async run(args, context) {
    context.heldButtons.requireFree('left');
    await separateClicks(context.desktop, 2, context.signal);
    return actAt(context, args, (pointer) => pressAndRelease(pointer, 'left', 2));
  },
});

export const mouseButton = defineTool({
  name: 'da_mouse_button',
  description: 'Press a button and keep it down, or release it.',
  effect: 'acts',
  schema: z.strictObject({
    action: z.enum(['press', 'release']),
    button,
    ...optionalSpot,
    holdMs: duration.default(DEFAULT_HOLD_MS).describe('Then it lets go'),
  }),
  check: checkOptionalSpot,
  async run(args, context) {
    const { heldButtons } = context;
    if (args.action === 'press') {
      heldButtons.requireFree(args.button);
      const { data } = await actAt(context, args, (pointer) => heldButtons.press(pointer, args.button, args.holdMs));
      return { data: { ...data, held: args.button, forMs: args.holdMs }, isSettled: true };
    }
    if (!heldButtons.all.includes(args.button))
      throw new DaError(
        'STALE',
        `the ${args.button} button is not held; its time may have run out`,
        'Check where it was let go.',
      );
    const { data } = await actAt(context, args, async () => undefined);
    await heldButtons.releaseAll([args.button]);
    return { data: { ...data, released: args.button } };
  },
});

const dragging = { image, button, modifiers, durationMs: duration.default(DEFAULT_DRAG_MS) };

const coordinate = z.number().optional();
const ends = z.strictObject({ x1: coordinate, y1: coordinate, ref1: ref, x2: coordinate, y2: coordinate, ref2: ref });

const spotsOf = ({ x1, y1, ref1, x2, y2, ref2 }: z.output<typeof ends>): Spot[] => [
  { x: x1, y: y1, ref: ref1 },
  { x: x2, y: y2, ref: ref2 },
];

export const drag = defineTool({
  name: 'da_drag',
  description: 'Drag from x1,y1 or ref1 to x2,y2 or ref2.',
  effect: 'acts',
  schema: ends.extend(dragging),
  check(args, services) {
    for (const [index, spot] of spotsOf(args).entries()) checkSpot(spot, services, true, String(index + 1));
    parseModifiers(args.modifiers);
  },
  durationMs: ({ durationMs }) => durationMs,
  run: (args, context) => dragThrough(context, spotsOf(args), args),
});

export const drawPath = defineTool({
  name: 'da_draw_path',
  description: 'Draw one stroke through points.',
  effect: 'acts',
  schema: z.strictObject({
    points: z.array(z.array(z.number()).length(2)).min(2).max(MAX_POINTS).describe('[[x, y], …]'),
    ...dragging,
  }),
  check: (args) => void parseModifiers(args.modifiers),
  durationMs: ({ durationMs }) => durationMs,
  async run(args, context) {
    const spots = args.points.map(([x, y]) => ({ x, y }));
    return { ...(await dragThrough(context, spots, args)), isSettled: true };
  },
});
