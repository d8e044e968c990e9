import type * as z from 'zod';
import type { ReadAsset } from '../base/assets.ts';
import type { DaError } from '../base/errors.ts';
import type { Log } from '../base/log.ts';
import type { Secrets } from '../base/secrets.ts';
import type { Settings } from '../base/settings.ts';
import type { Captures } from '../desktop/captures.ts';
import type { Client } from '../desktop/client.ts';
import type { DesktopContext } from '../desktop/context.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { HeldButtons } from '../desktop/input/held-buttons.ts';
import type { Refs } from '../desktop/snapshot/refs.ts';
import type { Snapshots } from '../desktop/snapshot/snapshots.ts';
import type { Target } from '../desktop/target.ts';
import type { TextReader } from '../desktop/text-reader.ts';
import type { EncodedImage } from '../vision/encoding.ts';
import { observe } from './arguments.ts';

/** What a tool can change: nothing, the desktop by input, the running programs, or files. */
export type Effect = 'reads' | 'acts' | 'launches' | 'writes';

export interface Services {
  readonly settings: Settings;
  readonly readAsset: ReadAsset;
  /** It masks secrets. */
  readonly log: Log;
  readonly desktop: Desktop;
  readonly captures: Captures;
  readonly text: TextReader;
  readonly refs: Refs;
  readonly snapshots: Snapshots;
  readonly heldButtons: HeldButtons;
  readonly secrets: Secrets;
}

/** One call of a tool, from its arrival to its answer. */
export interface Call {
  /** Counts a server's calls from 1, the steps of batches and scripts included. */
  readonly id: number;
  readonly name: string;
  /** The arguments as the client sent them. */
  readonly given: unknown;
  /** Absent if the call was refused for its name or its arguments. */
  readonly checked?: CheckedCall;
  readonly client: Client;
  /** The batch or script that it is a step of. */
  readonly parent?: Call;
  /** Whether an MCP client made it, and may have done so on the strength of the tool's annotations. */
  readonly isFromMcp?: boolean;
  /** What it aims at. A tool adds each target just before it acts on it. */
  readonly targets: readonly Target[];
  /** What the client should know beside the outcome. Hooks and tools add to it. */
  readonly notes: string[];
  /** Stops the call, which releases what it holds and fails with this error. */
  abort(reason: DaError): void;
}

/** A call that has passed the policy and the checks of its arguments. */
export interface CheckedCall {
  readonly tool: Tool;
  readonly args: Record<string, unknown>;
  /** With these arguments. It is `reads` where a tool that could act is only asked to look. */
  readonly effect: Effect;
  readonly durationMs: number;
}

/** A call that another tool makes within its own turn. */
export interface Step extends CheckedCall {
  run(signal: AbortSignal): Promise<ToolResult>;
}

export interface Context extends Services, DesktopContext {
  readonly call: Call;
  /** Prepares a call of another tool, which then runs within this one's turn. */
  plan(name: string, args: unknown): Step;
}

export type Data = Readonly<Record<string, unknown>>;

/** Data, or else text with any images, never both: several clients drop the content when there is structured content. */
export type ToolResult = (
  | { readonly data: Data; readonly text?: string }
  | {
      readonly text: string;
      readonly images?: readonly EncodedImage[];
      /** The text's content as data, for scripts and the library. MCP clients do not get it. */
      readonly details?: Data;
    }
) & {
  /** The action has opened or closed no window or menu, so the next step of a batch or script need not wait for one. */
  readonly isSettled?: boolean;
};

export interface Tool<Schema extends z.ZodObject = z.ZodObject> {
  readonly name: string;
  readonly description: string;
  readonly effect: Effect;
  readonly schema: Schema;
  /** Whether its calls run one at a time, apart from all other input. By default those that act do. */
  readonly isQueued?: boolean;
  /** For a tool that can act: whether these arguments only ask it to look. Read-only mode allows such calls. */
  onlyReads?(args: z.output<Schema>): boolean;
  /** For a tool that otherwise only reads: the arguments with which it writes a file. */
  readonly writingArguments?: readonly string[];
  /** For a tool that exists only under some settings. */
  isOffered?(settings: Settings): boolean;
  /** Refuses what the schema cannot, so that a batch finds it before any step runs. */
  check?(args: z.output<Schema>, services: Services & { readonly client: Client }): void;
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

/** Whether the caller has asked for a result in as few tokens as will do. */
export const wantsBrief = ({ checked }: Call): boolean => checked?.args.observe === 'brief';

export const isQueued = ({ tool, effect }: CheckedCall): boolean => tool.isQueued ?? effect === 'acts';

export const textOf = (result: ToolResult): string =>
  'data' in result ? (result.text ?? JSON.stringify(result.data)) : result.text;
export const imagesOf = (result: ToolResult): readonly EncodedImage[] =>
  'data' in result ? [] : (result.images ?? []);
