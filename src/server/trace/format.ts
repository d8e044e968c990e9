// The lines of trace.jsonl.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../base/errors.ts';
import type { Rect } from '../../base/geometry.ts';
import type { DisplayScale, RecordedTarget } from '../../tools/script/recording/recording.ts';
import type { Data, Effect } from '../../tools/tool.ts';

export const TRACE_FORMAT = { format: 'da-mcp-trace', version: 2 } as const;
export const ENTRIES_FILE = 'trace.jsonl';
export const TIMELINE_FILE = 'timeline.html';

export interface Header {
  readonly format: string;
  readonly version: number;
  readonly time: string;
}

/** A picture file and the physical pixels that it covers. */
export interface Layer extends Rect {
  readonly file: string;
}

/** The whole display, and then the parts that have changed since that was taken. */
export type Screen = readonly Layer[];

/** The last entry has no tool, only the screen. */
export interface Entry {
  readonly number: number;
  /** The number of the batch or script that it is a step of. */
  readonly parent?: number;
  readonly time: string;
  readonly durationMs?: number;
  readonly tool?: string;
  readonly effect?: Effect;
  readonly arguments?: unknown;
  readonly targets?: readonly RecordedTarget[];
  readonly display?: DisplayScale;
  readonly result?: Data | string;
  readonly error?: { readonly code: string; readonly message: string; readonly hasActed?: boolean };
  /** Before an action. */
  readonly screen?: Screen;
  /** After a failure. */
  readonly screenAfter?: Screen;
  readonly images?: readonly string[];
}

/** A look that finds nothing is how a script asks a question, and is no failure. */
export function isMiss({ error, effect, arguments: args }: Pick<Entry, 'error' | 'effect' | 'arguments'>): boolean {
  const isAnswer = ['NOT_FOUND', 'TIMEOUT', 'AMBIGUOUS'].includes(error?.code ?? '');
  return isAnswer && effect === 'reads' && (args as Data | undefined)?.timeoutMs === 0;
}

/** In version 1, `screen` is the name of one file. */
export type StoredEntry = Omit<Entry, 'screen'> & { readonly screen?: Screen | string };

export function readTrace(folder: string): { header: Header; entries: StoredEntry[] } {
  const file = join(folder, ENTRIES_FILE);
  // A crash can leave half a line at the end.
  const lines = readFileSync(file, 'utf8').split('\n').slice(0, -1);
  const [header, ...entries] = lines.map((line, at) => {
    try {
      return JSON.parse(line);
    } catch {
      throw new UsageError(`Line ${at + 1} of ${file} is damaged. Delete that line to read the rest.`);
    }
  });
  if (header?.format !== TRACE_FORMAT.format) throw new UsageError(`${file} is not a trace of da-mcp.`);
  if (header.version > TRACE_FORMAT.version)
    throw new UsageError(`${file} is from a newer da-mcp, in version ${header.version} of the format. Upgrade.`);
  return { header, entries };
}
