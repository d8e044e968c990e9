import { mkdtemp, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { assemble } from '../app/assemble.ts';
import type { ReadAsset } from '../base/assets.ts';
import { DaError, quote, UsageError } from '../base/errors.ts';
import { createLog } from '../base/log.ts';
import type { Settings } from '../base/settings.ts';
import { type JsonSchema, jsonSchemaOf } from '../server/tool-listing.ts';
import type { Data, ToolResult } from '../tools/tool.ts';
import { closeBeforeExit } from './shutdown.ts';

/** Values stay strings, which the pipeline converts as it does a model's. A switch needs no value. */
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

/** What a server remembers, holds or offers ends with this command. */
function refuseFleeting(name: string, args: Record<string, string>, { engine }: Settings): void {
  const refuse = (what: string, nextStep: string): never => {
    throw new DaError('INVALID_ARGUMENT', `${what} does not outlive the command`, nextStep);
  };
  if (args.image !== undefined && name !== 'da_snapshot')
    refuse("a capture's name", 'Give the point in shared coordinates.');
  if ((args.ref ?? args.ref1 ?? args.ref2) !== undefined) refuse('a ref', "Give a point, or use da_element's name.");
  if (args.since !== undefined) refuse("a snapshot's name", 'Leave since out.');
  if (name === 'da_tauri_launch' || name === 'da_tauri_attach')
    refuse("an app's session", 'Make it the first step of a da_batch.');
  if (name === 'da_mouse_button') refuse('a held button', 'Press and release it within one da_batch.');
  if (name === 'da_clipboard' && args.text !== undefined && process.platform === 'linux' && engine === 'system')
    refuse("on Linux, the clipboard's text", 'Write and paste it within one da_batch.');
}

export async function call(
  name: string,
  words: readonly string[],
  settings: Settings,
  readAsset: ReadAsset,
): Promise<number> {
  const log = createLog(settings.log);
  const pipeline = assemble(settings, readAsset, log);
  const tool = pipeline.tools.find((candidate) => candidate.name === name);
  const args = tool ? parseToolArguments(words, jsonSchemaOf(tool)) : {};
  closeBeforeExit(pipeline, log);
  try {
    refuseFleeting(name, args, settings);
    console.log(JSON.stringify(await printable(await pipeline.call(name, args), settings)));
    return 0;
  } catch (error) {
    if (!(error instanceof DaError)) throw error;
    console.log(JSON.stringify({ isError: true, code: error.code, message: error.message }));
    console.error(error.message);
    const isUsage = error.code === 'INVALID_ARGUMENT' || (!tool && error.code === 'NOT_FOUND');
    return isUsage ? 2 : 1;
  } finally {
    await pipeline.close();
  }
}
