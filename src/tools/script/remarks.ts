// A script does not read the results of its actions, so their notes are gathered for whoever runs it.
import { quote } from '../../base/errors.ts';
import { GREYED_NOTE } from '../../desktop/actions/appearance.ts';
import { SWAP_WARNING } from '../../desktop/actions/swapped-rows.ts';
import type { Step, ToolResult } from '../tool.ts';

const MAX_REMARKS = 5;

export interface Remark {
  readonly line: number | undefined;
  readonly text: string;
}

export class Remarks {
  /** By their line and text, so that a loop repeats none. */
  readonly #doubts = new Map<string, Remark>();
  readonly #notes = new Map<string, Remark>();
  #hasUncheckedGreyedPress = false;

  /** Whether a step gave a reason to think that it missed its target. */
  get hasDoubt(): boolean {
    return this.#doubts.size > 0 || this.#hasUncheckedGreyedPress;
  }

  add({ effect }: Step, line: number | undefined, result: ToolResult): void {
    // A later look can show that a greyed button has worked, but not that no other row was pressed.
    if (effect === 'reads') this.#hasUncheckedGreyedPress = false;
    if (effect === 'reads' || !('data' in result) || result.data.note === undefined) return;
    const { note, confirmed, value } = result.data;
    const text = `${note}${confirmed === false && value !== undefined ? ` It holds ${quote(String(value))}.` : ''}`;
    this.#hasUncheckedGreyedPress ||= text.includes(GREYED_NOTE);
    (text.includes(SWAP_WARNING) ? this.#doubts : this.#notes).set(`${line} ${text}`, { line, text });
  }

  /** The gravest few, each after its place. */
  describe(placeOf: (line: number | undefined) => string): string[] {
    const all = [...this.#doubts.values(), ...this.#notes.values()];
    const shown = all.slice(0, MAX_REMARKS).map(({ line, text }) => `${placeOf(line)}${text}`);
    return all.length > MAX_REMARKS ? [...shown, `(${all.length - MAX_REMARKS} more notes are cut)`] : shown;
  }
}
