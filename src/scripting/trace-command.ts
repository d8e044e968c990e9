// `da-mcp trace`.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { checkArguments } from '../server/argument-check.ts';
import { ENTRIES_FILE, readTrace, type StoredEntry, TIMELINE_FILE } from '../server/trace/format.ts';
import { Timeline } from '../server/trace/timeline.ts';
import { TOOLS } from '../tools/list.ts';
import {
  appendStep,
  givenArguments,
  isWorthRepeating,
  outcomeFlags,
  type RecordedStep,
  recordedResult,
} from '../tools/script/recording/recording.ts';
import { writeScript } from '../tools/script/recording/script-writer.ts';

const isTrace = (folder: string): boolean => existsSync(join(folder, ENTRIES_FILE));

/** The names of traces begin with their time. */
function traceFolderAt(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  const folder = stats?.isFile() ? dirname(path) : path;
  const inner = stats?.isDirectory() ? readdirSync(path).map((name) => join(path, name)) : [];
  const found = [folder, ...inner.sort().reverse()].find(isTrace);
  if (found) return resolve(found);
  throw new UsageError(`There is no trace in ${path}. Record one with --trace FOLDER.`);
}

function stepOf({ tool: name, effect, arguments: given, targets = [], result, error }: StoredEntry): RecordedStep[] {
  const tool = TOOLS.find((candidate) => candidate.name === name);
  if (!tool || !effect) return [];
  // Their arguments may have been cut, and only their steps count.
  if (tool.name === 'da_batch' || tool.name === 'da_script') return [];
  const args = checkArguments(tool, given);
  const flags = outcomeFlags(tool.name, args, error);
  if (!flags || !isWorthRepeating(tool.name, args, effect === 'reads')) return [];
  const data = typeof result === 'object' ? recordedResult(result) : undefined;
  return [{ tool: tool.name, args: givenArguments(given, args), targets, result: data, ...flags }];
}

export async function openTrace(path: string, asScript: boolean): Promise<number> {
  const folder = traceFolderAt(path);
  const { header, entries } = readTrace(folder);
  if (asScript) {
    if (header.version === 1)
      throw new UsageError('A trace of version 1 does not say what its refs and points were. Record the job again.');
    const reads = new Set(entries.flatMap(({ tool, number }) => (tool === 'da_read' ? number : [])));
    const steps: RecordedStep[] = [];
    for (const step of entries.filter(({ parent = 0 }) => !reads.has(parent)).flatMap(stepOf)) appendStep(steps, step);
    process.stdout.write(writeScript(steps, entries.find(({ display }) => display)?.display));
    return 0;
  }
  const timeline = await Timeline.create(folder, header.time);
  for (const entry of entries) await timeline.add(entry);
  await timeline.close();
  console.log(join(folder, TIMELINE_FILE));
  return 0;
}
