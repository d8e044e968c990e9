import type * as z from 'zod';
import type { Settings } from '../base/settings.ts';
import type { Captures } from '../desktop/captures.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { TextFinder } from '../desktop/text-finder.ts';
import type { EncodedImage } from '../vision/encoding.ts';

/** `acts` is pointer, keyboard or focus input, which runs one call at a time. */
export type Effect = 'reads' | 'acts' | 'launches' | 'writes';

export interface Services {
  readonly settings: Settings;
  readonly desktop: Desktop;
  readonly captures: Captures;
  readonly text: TextFinder;
}

export interface Context extends Services {
  /** Aborts on cancellation, at the deadline and at shutdown. */
  readonly signal: AbortSignal;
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
  /** The time that the arguments ask for, which is added to the call's deadline. */
  durationMs?(args: z.output<Schema>): number;
  run(args: z.output<Schema>, context: Context): Promise<ToolResult>;
}

export const defineTool = <Schema extends z.ZodObject>(tool: Tool<Schema>): Tool<Schema> => tool;
