// A session is a background server. Its record, which only the user can read, says how to reach it.
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { quote, UsageError } from '../../base/errors.ts';
import { userFolders } from '../../base/folders.ts';
import type { CallRequest } from '../../cli/call-request.ts';

export type Flags = Readonly<Record<string, unknown>>;

/** The record outlasts an idle timeout or a crash, so that the session restarts with the same settings and desktop. */
export interface SessionRecord {
  readonly pid: number;
  readonly socket: string;
  /** Windows lets other users open a named pipe, so each request carries this. */
  readonly token: string;
  readonly started: string;
  /** The settings, as a command line. */
  readonly flags: readonly string[];
}

export interface SessionCall {
  readonly request: CallRequest;
  readonly cwd: string;
  /** The settings that this command was given, which must be the session's. */
  readonly flags: Flags;
  readonly environment: NodeJS.ProcessEnv;
}

/** One line of JSON. Without a call, it closes the session. */
export interface SessionMessage {
  readonly token: string;
  readonly call?: SessionCall;
}

const folder = (): string => join(userFolders().data, 'sessions');

export function sessionFile(name: string, extension: 'json' | 'log'): string {
  if (/^\w[\w.-]{0,63}$/.test(name)) return join(folder(), `${name}.${extension}`);
  throw new UsageError(`${quote(name)} cannot name a session. Use up to 64 letters, digits, "_", "." and "-".`);
}

export function makeSessionFolder(): void {
  mkdirSync(folder(), { recursive: true, mode: 0o700 });
}

export function readRecord(name: string): SessionRecord | undefined {
  const file = sessionFile(name, 'json');
  try {
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    return undefined;
  }
}

export function removeRecord(name: string): void {
  for (const extension of ['json', 'log'] as const) rmSync(sessionFile(name, extension), { force: true });
}

export function sessionNames(): string[] {
  makeSessionFolder();
  return readdirSync(folder()).flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []);
}
