import { EventEmitter } from 'node:events';
import { DaError } from '../base/errors.ts';
import type { Secrets } from '../base/secrets.ts';
import type { Target } from '../desktop/target.ts';
import type { Call, ToolResult } from '../tools/tool.ts';
import { type CallView, MAX_CALLS_SHOWN } from './protocol.ts';

const MAX_STRING_LENGTH = 500;
const MAX_MEMBERS = 10;
const MAX_DEPTH = 2;

interface Entry extends Omit<CallView, 'args' | 'target' | 'end'> {
  readonly args: unknown;
  readonly began: number;
  target?: Target;
  end?: CallView['end'];
}

/** A small copy of the arguments. A long text is left out whole, since a cut could leave a part of a secret unmasked. */
function abridge(value: unknown, depth = 0): unknown {
  if (typeof value === 'string') return value.length > MAX_STRING_LENGTH ? `(${value.length} characters)` : value;
  if (typeof value !== 'object' || value === null) return value;
  if (depth >= MAX_DEPTH) return '…';
  if (Array.isArray(value)) return value.slice(0, MAX_MEMBERS).map((member) => abridge(member, depth + 1));
  const members = Object.entries(value).slice(0, MAX_MEMBERS);
  return Object.fromEntries(members.map(([name, member]) => [abridge(name), abridge(member, depth + 1)]));
}

/** The latest calls. Recording one is cheap: masking and formatting wait until somebody looks. */
export class CallLog extends EventEmitter<{ change: [id: number] }> {
  readonly #secrets: Secrets;
  readonly #entries = new Map<number, Entry>();

  constructor(secrets: Secrets) {
    super();
    this.setMaxListeners(0);
    this.#secrets = secrets;
  }

  get ids(): number[] {
    return [...this.#entries.keys()];
  }

  begin({ id, name, given, client, parent }: Call): Entry {
    const entry = {
      id,
      isStep: parent !== undefined,
      time: Date.now(),
      began: performance.now(),
      client: client.name,
      tool: String(abridge(name)),
      args: abridge(given),
    };
    this.#entries.set(id, entry);
    if (this.#entries.size > MAX_CALLS_SHOWN) this.#entries.delete(this.#entries.keys().next().value ?? id);
    this.emit('change', id);
    return entry;
  }

  aim(call: Call, target: Target): void {
    this.#entryOf(call).target = target;
    this.emit('change', call.id);
  }

  end(call: Call, outcome: ToolResult | DaError): void {
    const entry = this.#entryOf(call);
    const error = outcome instanceof DaError ? `${outcome.code}: ${outcome.reason}` : undefined;
    entry.end = { durationMs: Math.round(performance.now() - entry.began), error: error?.slice(0, MAX_STRING_LENGTH) };
    this.emit('change', call.id);
  }

  /** Calls that have been forgotten are left out. */
  views(ids: Iterable<number>): CallView[] {
    return [...ids].flatMap((id) => {
      const entry = this.#entries.get(id);
      if (!entry) return [];
      const { began, args, target, ...plain } = entry;
      const shown = Object.entries(this.#secrets.mask(args) ?? {}).map(
        ([name, value]) => `${name}: ${JSON.stringify(value)}`,
      );
      const label = [target?.locator?.name, target?.window?.title].filter(Boolean).join(' in ');
      return this.#secrets.mask({
        ...plain,
        args: shown.join(', '),
        target: target && { label, point: target.point, box: target.box },
      });
    });
  }

  /**
   * A call that was refused early has no entry yet, and the entry of a long batch may have been pushed out by its
   * steps.
   */
  #entryOf(call: Call): Entry {
    return this.#entries.get(call.id) ?? this.begin(call);
  }
}
