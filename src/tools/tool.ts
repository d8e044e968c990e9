import type * as z from 'zod';
import { DaError } from '../base/errors.ts';
import type { Secrets } from '../base/secrets.ts';
import type { Settings } from '../base/settings.ts';
import type { Captures } from '../desktop/captures.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { HeldButtons } from '../desktop/input/held-buttons.ts';
import type { TextFinder } from '../desktop/reading/text-finder.ts';
import type { Snapshots } from '../desktop/snapshot/snapshots.ts';
import type { EncodedImage } from '../vision/encoding.ts';
import { observe } from './arguments.ts';

/** `acts` is pointer, keyboard or focus input, which runs one call at a time. */
export type Effect = 'reads' | 'acts' | 'launches' | 'writes';

export interface Services {
  readonly settings: Settings;
  readonly desktop: Desktop;
  readonly captures: Captures;
  readonly text: TextFinder;
  readonly snapshots: Snapshots;
  readonly heldButtons: HeldButtons;
  readonly secrets: Secrets;
}

/** A call that has passed the policy and the checks of its arguments. */
export interface Step {
  readonly tool: Tool;
  readonly args: Record<string, unknown>;
  readonly durationMs: number;
  run(signal: AbortSignal): Promise<ToolResult>;
}

export interface Context extends Services {
  /** Aborts on cancellation, at the deadline and at shutdown. */
  readonly signal: AbortSignal;
  /** Prepares a call of another tool, which then runs within this one's turn. */
  plan(name: string, args: unknown): Step;
}

export type Data = Readonly<Record<string, unknown>>;

/** Data, or else text with any images, never both: several clients drop the content when there is structured content. */
export type ToolResult =
  | { readonly data: Data; readonly text?: string }
  | { readonly text: string; readonly images?: readonly EncodedImage[] };

export interface Tool<Schema extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  readonly description: string;
  readonly effect: Effect;
  readonly schema: Schema;
  /** For a tool that exists only under some settings. */
  isOffered?(settings: Settings): boolean;
  /** Refuses what the schema cannot, so that a batch finds it before any step runs. */
  check?(args: z.output<Schema>, services: Services): void;
  /** Whether it searches the screen for its target, and does nothing if that is `NOT_FOUND`. */
  seeks?(args: z.output<Schema>): boolean;
  /** Whether it is sure to open or close no window or menu, so that the next step of a batch need not wait. */
  opensNothing?(args: z.output<Schema>): boolean;
  /** The time that the arguments ask for, which is added to the call's deadline. */
  durationMs?(args: z.output<Schema>, plan: Context['plan']): number;
  run(args: z.output<Schema>, context: Context): Promise<ToolResult>;
}

/** An action also gets the argument `observe`, which the pipeline serves. */
export function defineTool<Schema extends z.ZodObject>(tool: Tool<Schema>): Tool<Schema> {
  const isAction = tool.effect === 'acts' || tool.effect === 'launches';
  return isAction
    ? { ...tool, schema: (tool.schema as z.ZodObject).safeExtend({ observe }) as z.ZodObject as Schema }
    : tool;
}

export const textOf = (result: ToolResult): string =>
  'data' in result ? (result.text ?? JSON.stringify(result.data)) : result.text;
export const imagesOf = (result: ToolResult): readonly EncodedImage[] =>
  'data' in result ? [] : (result.images ?? []);

/** A failure after some of the work: it is never tried again, and `observe` still has something to tell. */
export class PartlyDone extends DaError {}
