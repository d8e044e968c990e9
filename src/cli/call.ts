import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { assemble } from '../app/assemble.ts';
import type { ReadAsset } from '../base/assets.ts';
import { DaError, quote, UsageError } from '../base/errors.ts';
import { createLog } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import type { Pipeline } from '../server/pipeline.ts';
import { type JsonSchema, jsonSchemaOf } from '../server/tool-listing.ts';
import { type Data, type Tool, type ToolResult, textOf } from '../tools/tool.ts';
import { type CallOutput, type CallRequest, print } from './call-request.ts';
import { closeBeforeExit } from './shutdown.ts';

/** Parses `--name value` pairs. Values stay strings, which the pipeline converts. A boolean flag needs no value. */
export function parseToolArguments(words: readonly string[], { properties = {} }: JsonSchema): Record<string, string> {
  const args = new Map<string, string>();
  for (let at = 0; at < words.length; at++) {
    const [, name, attached] = /^--([^=]+)(?:=(.*))?$/s.exec(words[at]) ?? [];
    if (!name)
      throw new UsageError(
        `${quote(words[at])} is not an argument. Write --name value, with quotes around a value that has spaces.`,
      );
    if (args.has(name)) throw new UsageError(`--${name} is given twice. Write a list as JSON.`);
    const isSwitch = (properties[name]?.type ?? 'boolean') === 'boolean' && (words[at + 1] ?? '--').startsWith('--');
    const value: string | undefined = attached ?? (isSwitch ? 'true' : words[++at]);
    if (value === undefined) throw new UsageError(`--${name} needs a value.`);
    args.set(name, value);
  }
  return Object.fromEntries(args);
}

async function printable(result: ToolResult, { readOnly }: Settings): Promise<Data> {
  if ('data' in result) return result.data;
  if (!result.images?.length) return { text: result.text };
  if (readOnly)
    throw new DaError('DISABLED', 'the user made this server read-only, so it saves no image', 'Use da_ocr.');
  const folder = await mkdtemp(join(tmpdir(), 'da-mcp-'));
  const saved = await Promise.all(
    result.images.map(async ({ format, data }, index) => {
      const file = join(folder, `screenshot${index || ''}.${format}`);
      await writeFile(file, data);
      return { file, mimeType: `image/${format}` };
    }),
  );
  return { ...saved[0], ...(saved.length > 1 && { files: saved.map(({ file }) => file) }), caption: result.text };
}

const needsSession = (cause: string, alternative = ''): DaError =>
  new DaError('INVALID_ARGUMENT', cause, `Add --session NAME before the tool's name in each call${alternative}.`);

/** Without a session the server ends with this command, so a call that depends on its state is refused. */
function refuseWithoutSession(name: string, args: Data, { engine }: Settings): void {
  const refuse = (what: string, alternative: string): never => {
    throw needsSession(`${what} does not outlive the command`, `, or ${alternative}`);
  };
  if (args.image !== undefined && name !== 'da_snapshot')
    refuse("a capture's name", 'give the point in shared coordinates');
  if ((args.ref ?? args.ref1 ?? args.ref2) !== undefined) refuse('a ref', "use da_element's name");
  if (args.since !== undefined) refuse("a snapshot's name", 'leave since out');
  if (name === 'da_recording') refuse('a recording', 'export one from a trace');
  if (name === 'da_tauri_launch' || name === 'da_tauri_attach')
    refuse("an app's session", 'make it the first step of a da_batch');
  if (name === 'da_mouse_button') refuse('a held button', 'press and release it within one da_batch');
  if (name === 'da_clipboard' && args.text !== undefined && process.platform === 'linux' && engine === 'system')
    refuse("on Linux, the clipboard's text", 'write and paste it within one da_batch');
}

/** A private desktop starts empty and ends with this command, so an action must start its program and see it through. */
function refuseOnEmptyDesktop({ name, effect }: Tool, args: Data): void {
  const isWatchedLaunch = effect === 'launches' && (args.observe ?? args.timeoutMs) !== undefined;
  const mayLaunch = name === 'da_script' || (name === 'da_batch' && JSON.stringify(args).includes('da_launch'));
  if (effect === 'reads' || effect === 'writes' || isWatchedLaunch || mayLaunch) return;
  throw needsSession('each call with --headless gets a new, empty desktop, which ends with the command');
}

function argumentsOf({ object, words }: CallRequest, tool: Tool): Data {
  const named = parseToolArguments(words, jsonSchemaOf(tool));
  const twice = Object.keys(named).find((name) => Object.hasOwn(object, name));
  if (twice) throw new UsageError(`${twice} is given both in the JSON object and as --${twice}.`);
  return { ...object, ...named };
}

async function formatted(result: ToolResult, isPlain: boolean, settings: Settings): Promise<string> {
  const data = await printable(result, settings);
  if (!isPlain) return JSON.stringify(data);
  const files = 'data' in result ? [] : [data.files ?? data.file ?? []].flat();
  return [textOf(result), ...files.map((file) => `Saved ${file}`)].join('\n');
}

export interface AnswerOptions {
  readonly signal?: AbortSignal;
  /** Whether the server stays for further calls. */
  readonly isSession: boolean;
}

/** Runs the call. It throws a `UsageError` if the command line makes no sense. */
export async function answer(
  pipeline: Pipeline,
  request: CallRequest,
  { signal, isSession }: AnswerOptions,
): Promise<CallOutput> {
  const { settings } = pipeline.services;
  let tool: Tool | undefined;
  try {
    tool = pipeline.toolNamed(request.tool);
    const args = argumentsOf(request, tool);
    if (!isSession) refuseWithoutSession(tool.name, args, settings);
    if (!isSession && settings.headless) refuseOnEmptyDesktop(tool, args);
    const result = await pipeline.call(tool.name, args, { signal });
    return { stdout: await formatted(result, request.isPlain, settings), exitCode: 0 };
  } catch (error) {
    if (!(error instanceof DaError)) throw error;
    const { code, message } = error;
    const isUsage = code === 'INVALID_ARGUMENT' || (!tool && code === 'NOT_FOUND');
    const stdout = request.isPlain ? undefined : JSON.stringify({ isError: true, code, message });
    return { stdout, stderr: message, exitCode: isUsage ? 2 : 1 };
  }
}

/** Runs one call on a server of its own. */
export async function call(request: CallRequest, settings: Settings, readAsset: ReadAsset): Promise<number> {
  const log = createLog(settings.log, settings.logFormat);
  const pipeline = assemble(settings, readAsset, log);
  closeBeforeExit(pipeline, log);
  try {
    return print(await answer(pipeline, request, { isSession: false }));
  } finally {
    await pipeline.close();
  }
}
