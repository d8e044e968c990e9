// Where a pointer tool acts: at points, or at what refs stand for.
import * as z from 'zod';
import { DaError } from '../base/errors.ts';
import type { Point } from '../base/geometry.ts';
import type { Pointer } from '../desktop/engine.ts';
import type { Layout } from '../desktop/layout.ts';
import type { Item } from '../desktop/snapshot/item.ts';
import { locate } from '../desktop/snapshot/locating.ts';
import { image, ref } from './arguments.ts';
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
  readonly items: readonly Item[];
}

export const optionalSpot = { x: z.number().optional(), y: z.number().optional(), ref, image };

const invalid = (cause: string, nextStep: string): DaError => new DaError('INVALID_ARGUMENT', cause, nextStep);

/** `suffix` ends the arguments' names, as in x1. */
export function checkSpot({ x, y, ref: name }: Spot, { snapshots }: Services, isNeeded: boolean, suffix = ''): void {
  const [point, named] = [`x${suffix} and y${suffix}`, `ref${suffix}`];
  if ((x === undefined) !== (y === undefined))
    throw invalid(
      `${point} go together`,
      isNeeded ? `Give both, or ${named}.` : 'Give both, or neither to act where the pointer is.',
    );
  if (x !== undefined && name !== undefined) throw invalid(`${named} excludes ${point}`, 'Give one or the other.');
  if (isNeeded && x === undefined && name === undefined)
    throw invalid(`${point} are missing`, `Give them, or ${named}.`);
  if (name !== undefined) snapshots.mention(name);
}

export function checkOptionalSpot(args: Spot & { image?: string }, services: Services): void {
  checkSpot(args, services, false);
  if (args.image !== undefined && args.x === undefined)
    throw invalid('image needs x and y', 'Give both, or leave image out.');
}

/** Finds every pixel before anything moves. A spot that names nothing gives none. */
export async function aim(context: Context, spots: readonly Spot[], imageName: string | undefined): Promise<Aim> {
  const { desktop, captures, snapshots, signal } = context;
  const [layout, pointer] = await Promise.all([desktop.layout(), desktop.need('pointer')]);
  const points = spots.flatMap(({ x, y }) => (x !== undefined && y !== undefined ? { x, y } : []));
  const located = (await captures.locate(desktop, layout, points, imageName)).reverse();
  const [pixels, items]: [Point[], Item[]] = [[], []];
  for (const { x, ref: name } of spots) {
    const item = name === undefined ? undefined : await locate(context, snapshots.mention(name));
    const pixel = x === undefined ? item?.point : located.pop();
    if (item) items.push(item);
    if (pixel) pixels.push(pixel);
  }
  signal.throwIfAborted();
  return { layout, pointer, pixels, items };
}

export const hitBy = ({ items: [item] }: Aim): Data =>
  item ? { on: `${item.kind} ${item.name.slice(0, 80)}`.trim() } : {};
