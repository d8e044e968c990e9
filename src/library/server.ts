import type * as z from 'zod';
import { assemble } from '../app/assemble.ts';
import { quote, UsageError } from '../base/errors.ts';
import { createLog } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import type { ConnectEngine } from '../desktop/engine.ts';
import { TOOLS } from '../tools/list.ts';
import { type Data, imagesOf, type Tool, type ToolResult, textOf } from '../tools/tool.ts';
import type { EncodedImage } from '../vision/encoding.ts';
import { readPackageAsset } from './assets.ts';
import { type GivenSettings, settingsFrom } from './settings.ts';

export interface ServerOptions {
  /** A built-in engine's name, or a function that connects to any. By default, what `DA_MCP_ENGINE` names. */
  readonly engine?: Settings['engine'] | ConnectEngine;
  /** `builtInTools` by default. */
  readonly tools?: readonly Tool[];
  /** Those left out come from the environment, as for the command. */
  readonly settings?: GivenSettings;
}

export interface Result {
  /** Empty where the tool gives an outline or images. */
  readonly data: Data;
  /** What a model would read. */
  readonly text: string;
  readonly images: readonly EncodedImage[];
}

interface CallOptions {
  readonly signal?: AbortSignal;
}

export interface Server {
  /** Those that the settings leave. */
  readonly tools: readonly Tool[];
  /** Runs a tool as a client's call would. Fails only with a `DaError`. */
  call(name: string, args?: Data, options?: CallOptions): Promise<Result>;
  call<Schema extends z.ZodObject>(tool: Tool<Schema>, args: z.input<Schema>, options?: CallOptions): Promise<Result>;
  /** Serves MCP over the transport in the settings, until the client has gone. A signal then ends the process. */
  serve(): Promise<void>;
  /** Stops all calls, releases what is held, and frees the engine. */
  close(): Promise<void>;
}

function resultOf(result: ToolResult): Result {
  return { data: 'data' in result ? result.data : {}, text: textOf(result), images: imagesOf(result) };
}

function checkNames(tools: readonly Tool[]): void {
  for (const [place, { name }] of tools.entries()) {
    if (!/^[\w-]{1,64}$/.test(name))
      throw new UsageError(`Clients refuse the tool name ${quote(name)}. Use up to 64 letters, digits, "_" and "-".`);
    if (tools.findIndex((tool) => tool.name === name) < place)
      throw new UsageError(`Two tools are named ${name}. Rename one, or filter the other out.`);
  }
}

/** Nothing is connected or loaded until the first call. */
export function createServer({ engine, tools = TOOLS, settings: given }: ServerOptions = {}): Server {
  checkNames(tools);
  const isOwn = typeof engine === 'function';
  const settings = settingsFrom({ ...given, engine: isOwn ? 'system' : engine });
  const log = createLog(settings.log);
  const pipeline = assemble(settings, readPackageAsset, log, { tools, engine: isOwn ? engine : undefined });
  return {
    tools: pipeline.tools,
    call: async (tool: string | Tool, args?: unknown, { signal }: CallOptions = {}) =>
      resultOf(await pipeline.call(typeof tool === 'string' ? tool : tool.name, args, { signal })),
    serve: async () => (await import('../cli/serve.ts')).servePipeline(pipeline, settings, log),
    close: () => pipeline.close(),
  };
}
