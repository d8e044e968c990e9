// Runs inside QuickJS before the script. `send` is its only way out, and the server checks all that comes through it.
import { DaError } from '../../base/errors.ts';
import { type Failure, type FromScript, lineIn, type Reply, type Source } from '../../tools/script/protocol.ts';
import { Connection } from '../api/connection.ts';
import { ScriptDesktop } from '../api/desktop.ts';
import { ElementLocator } from '../api/element.ts';
import { WindowLocator } from '../api/window.ts';
import { CallSites } from './call-sites.ts';
import { MissingColumnError, rowObject } from './row.ts';

export interface Guest {
  run(script: (mainCalls: unknown[]) => Promise<unknown>): Promise<void>;
  receive(reply: string): void;
}

function shown(value: unknown): string {
  const isPlain = typeof value === 'object' && value !== null && !(value instanceof Error);
  const isLocator = value instanceof ElementLocator || value instanceof WindowLocator;
  return isPlain && !isLocator ? JSON.stringify(value) : String(value);
}

function failureOf(error: unknown, line: number | undefined): Failure {
  if (error instanceof DaError) {
    const { code, reason, nextStep, hasActed } = error;
    return { code, reason, nextStep, hasActed, line };
  }
  if (!(error instanceof Error)) return { reason: shown(error), line };
  const reason = error.name === 'Error' ? error.message : `${error.name}: ${error.message}`;
  return { reason, line, isFaultOfScript: error instanceof MissingColumnError || error instanceof ReferenceError };
}

/** Makes the script's globals. `row` is JSON, or empty. */
export function start(sendText: (message: string) => void, row: string): Guest {
  const send = (message: FromScript): void => sendText(JSON.stringify(message));
  const fail = (error: unknown): void => {
    const line = sites.lineOf(error) ?? (error instanceof Error ? lineIn(error.stack) : undefined);
    send({ type: 'end', failure: failureOf(error, line) });
  };
  const sites = new CallSites([ScriptDesktop, WindowLocator, ElementLocator], fail);
  const waiting = new Map<number, (reply: Reply) => void>();
  let lastId = 0;

  function callTool(tool: string, args: unknown): Promise<unknown> {
    return new Promise((resolve, reject) => {
      waiting.set(++lastId, ({ result, failure }) => {
        if (!failure) resolve(result);
        else reject(new DaError(failure.code ?? 'INTERNAL', failure.reason, failure.nextStep ?? '', failure));
      });
      send({ type: 'call', id: lastId, tool, args, line: sites.latestLine });
    });
  }

  const log = (...values: unknown[]): void => send({ type: 'log', text: values.map(shown).join(' ') });
  Object.assign(globalThis, {
    desktop: new ScriptDesktop(new Connection(callTool)),
    console: { log, info: log, warn: log, error: log, debug: log },
    setTimeout(callback: () => void, ms = 0): number {
      waiting.set(++lastId, () => callback());
      send({ type: 'timer', id: lastId, ms });
      return lastId;
    },
    clearTimeout: (id: number): void => void waiting.delete(id),
    ...(row && { row: rowObject(JSON.parse(row) as NonNullable<Source['row']>) }),
  });

  return {
    async run(script) {
      try {
        const mainCalls: unknown[] = [];
        const value = await script(mainCalls);
        await Promise.all(mainCalls);
        await sites.allFinished();
        send({ type: 'end', value });
      } catch (error) {
        fail(error);
      }
    },
    receive(text) {
      const reply: Reply = JSON.parse(text);
      const settle = waiting.get(reply.id);
      waiting.delete(reply.id);
      settle?.(reply);
    },
  };
}
