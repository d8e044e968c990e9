import { DaError, quote, UsageError } from '../base/errors.ts';
import type { Settings } from '../base/settings.ts';
import type { Tool } from '../tools/tool.ts';

const namesOf = (tools: readonly Tool[]): string => tools.map(({ name }) => name).join(', ');

/** Decides which tools are offered under the user's settings. */
export class Policy {
  readonly offered: readonly Tool[];
  readonly #all: readonly Tool[];
  readonly #offeredNames: ReadonlySet<string>;

  constructor(tools: readonly Tool[], settings: Settings) {
    const { disabledTools, readOnly } = settings;
    const unknown = disabledTools.find((name) => !tools.some((tool) => tool.name === name));
    if (unknown)
      throw new UsageError(
        `DA_MCP_DISABLED_TOOLS names ${quote(unknown)}, which is not a tool. The tools are ${namesOf(tools)}.`,
      );
    const offered = tools.filter(
      (tool) =>
        !disabledTools.includes(tool.name) &&
        (tool.effect === 'reads' || tool.onlyReads !== undefined || !readOnly) &&
        tool.isOffered?.(settings) !== false,
    );
    this.#all = tools;
    this.#offeredNames = new Set(offered.map(({ name }) => name));
    this.offered = offered.map((tool) => {
      const description = this.withoutMissingTools(tool.description);
      return description === tool.description ? tool : { ...tool, description };
    });
  }

  /** Accepts a prefix before the name, because clients add one and a model repeats it in the steps of a batch. */
  toolNamed(given: string): Tool {
    const isNamed = (name: string): boolean => given === name || /^[\w.-]*[_.-](da_\w+)$/.exec(given)?.[1] === name;
    const tool = this.offered.find(({ name }) => name === given) ?? this.offered.find(({ name }) => isNamed(name));
    if (tool) return tool;
    if (this.#all.some(({ name }) => isNamed(name)))
      throw new DaError('DISABLED', `the user has turned ${given} off`, 'Do not retry; ask the user if you need it.');
    throw new DaError('NOT_FOUND', `there is no tool ${quote(given)}`, `Use one of ${namesOf(this.offered)}.`);
  }

  /** Leaves out each sentence that would send a model to a tool which it does not have. */
  withoutMissingTools(advice: string): string {
    const isUsable = (sentence: string): boolean =>
      (sentence.match(/\bda_[a-z_]+/g) ?? []).every((name) => this.#offeredNames.has(name));
    return advice
      .split(/(?<=\.\s)/)
      .filter(isUsable)
      .join('')
      .trim();
  }
}
