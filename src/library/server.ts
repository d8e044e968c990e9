import type * as z from 'zod';
import { assemble } from '../app/assemble.ts';
import { quote, UsageError } from '../base/errors.ts';
import { createLog, type Log } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import type { ConnectEngine } from '../desktop/engine.ts';
import { Connection } from '../scripting/api/connection.ts';
import type { Hook } from '../server/hook.ts';
import type { Pipeline } from '../server/pipeline.ts';
import { TOOLS } from '../tools/list.ts';
import { type Data, imagesOf, type Tool, type ToolResult, textOf } from '../tools/tool.ts';
import type { EncodedImage } from '../vision/encoding.ts';
import { readPackageAsset } from './assets.ts';
import { Desktop, stepsOf } from './desktop.ts';
import { checkOptions, type GivenSettings, settingsFrom } from './settings.ts';
import type { ArgumentsOf, DataOf } from './tool-types.ts';

export interface ServerOptions {
  /** A built-in engine's name, or a function that connects to any. By default, what `DA_MCP_ENGINE` names. */
  readonly engine?: Settings['engine'] | ConnectEngine;
  /** `builtInTools` by default. */
  readonly tools?: readonly Tool[];
  /** Settings that are left out come from the environment, as they do for the command. */
  readonly settings?: GivenSettings;
}

export interface Result<Fields = Data> {
  /** Empty where the tool gives only text or images. */
  readonly data: Fields;
  /** What a model would read. */
  readonly text: string;
  readonly images: readonly EncodedImage[];
}

interface CallOptions {
  readonly signal?: AbortSignal;
}

export interface Server extends AsyncDisposable {
  /** The tools that are offered under these settings. */
  readonly tools: readonly Tool[];
  /** The script API, on this server's desktop. */
  readonly desktop: Desktop;
  /** Runs a tool as a client's call would. Fails only with a `DaError`. */
  call<Name extends string>(name: Name, args?: ArgumentsOf<Name>, options?: CallOptions): Promise<Result<DataOf<Name>>>;
  call<Schema extends z.ZodObject>(tool: Tool<Schema>, args: z.input<Schema>, options?: CallOptions): Promise<Result>;
  /** Serves MCP over the transport in the settings, until the client has gone. A signal then ends the process. */
  serve(): Promise<void>;
  /** Stops all calls, releases what is held, and frees the engine. */
  close(): Promise<void>;
}

function resultOf(result: ToolResult): Result {
  return {
    data: 'data' in result ? result.data : (result.details ?? {}),
    text: textOf(result),
    images: imagesOf(result),
  };
}

function checkNames(tools: readonly Tool[]): void {
  for (const [place, { name }] of tools.entries()) {
    if (!/^[\w-]{1,64}$/.test(name))
      throw new UsageError(`Clients refuse the tool name ${quote(name)}. Use up to 64 letters, digits, "_" and "-".`);
    if (tools.findIndex((tool) => tool.name === name) < place)
      throw new UsageError(`Two tools are named ${name}. Rename one, or filter the other out.`);
  }
}

export interface Assembly {
  readonly pipeline: Pipeline;
  readonly settings: Settings;
  readonly log: Log;
}

export function assembleFor(
  { engine, tools = TOOLS, settings: given }: ServerOptions,
  hooks?: readonly Hook[],
): Assembly {
  checkNames(tools);
  const isOwn = typeof engine === 'function';
  const settings = settingsFrom({ ...given, engine: isOwn ? 'system' : engine });
  const log = createLog(settings.log, settings.logFormat);
  const pipeline = assemble(settings, readPackageAsset, log, { tools, hooks, engine: isOwn ? engine : undefined });
  return { pipeline, settings, log };
}

/** Nothing is connected or loaded until the first call. */
export function createServer(options: ServerOptions = {}): Server {
  checkOptions(options, ['engine', 'tools', 'settings']);
  const { pipeline, settings, log } = assembleFor(options);
  const call = async (tool: string | Tool, args?: unknown, { signal }: CallOptions = {}): Promise<Result> =>
    resultOf(await pipeline.call(typeof tool === 'string' ? tool : tool.name, args, { signal }));
  return {
    tools: pipeline.tools,
    desktop: new Desktop(new Connection(stepsOf(pipeline))),
    call: call as Server['call'],
    serve: async () => (await import('../cli/serve.ts')).servePipeline(pipeline, settings, log),
    close: () => pipeline.close(),
    [Symbol.asyncDispose]: () => pipeline.close(),
  };
}
