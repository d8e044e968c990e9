import { DaError, quote, UsageError } from '../base/errors.ts';
import type { Settings } from '../base/settings.ts';
import type { Tool } from '../tools/tool.ts';

const namesOf = (tools: readonly Tool[]): string => tools.map(({ name }) => name).join(', ');

/** Which tools the user's settings leave. */
export class Policy {
  readonly offered: readonly Tool[];
  readonly #all: readonly Tool[];

  constructor(tools: readonly Tool[], settings: Settings) {
    const { disabledTools, readOnly } = settings;
    const unknown = disabledTools.find((name) => !tools.some((tool) => tool.name === name));
    if (unknown)
      throw new UsageError(
        `DA_MCP_DISABLED_TOOLS names ${quote(unknown)}, which is not a tool. The tools are ${namesOf(tools)}.`,
      );
    this.offered = tools.filter(
      (tool) =>
        !disabledTools.includes(tool.name) &&
        (tool.effect === 'reads' || tool.onlyReads !== undefined || !readOnly) &&
        tool.isOffered?.(settings) !== false,
    );
    this.#all = tools;
  }

  toolNamed(name: string): Tool {
    const tool = this.offered.find((candidate) => candidate.name === name);
    if (tool) return tool;
    if (this.#all.some((candidate) => candidate.name === name)) {
      throw new DaError('DISABLED', `the user has turned ${name} off`, 'Do not retry; ask the user if you need it.');
    }
    throw new DaError('NOT_FOUND', `there is no tool ${quote(name)}`, `Use one of ${namesOf(this.offered)}.`);
  }
}
