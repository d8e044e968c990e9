// Finds a field on another tab of a settings window, and selects that tab.
import { quote } from '../base/errors.ts';
import type { UnopenedControl } from '../desktop/accessibility.ts';
import type { Element } from '../desktop/elements/element.ts';
import { type Survey, surveyTrees } from '../desktop/elements/survey.ts';
import { holdsDocuments, pathOf, readUnopened, suggestUnopened, withName } from '../desktop/elements/unopened.ts';
import type { OtherTabs } from '../desktop/resolve/by-name.ts';
import type { Purpose } from '../desktop/resolve/ranking.ts';
import type { Search } from '../desktop/resolve/search.ts';
import { TIMES } from '../desktop/timing.ts';
import type { Context } from './tool.ts';

/** A button with a common name may be meant in a dialog that has yet to open, and reading must change nothing. */
const PURPOSES: readonly Purpose[] = ['set', 'toggle', 'select', 'focus'];

export class TabSearch implements OtherTabs {
  readonly #context: Context;
  readonly #search: Search;
  #windowId: number | undefined;
  #controls: readonly UnopenedControl[] = [];

  constructor(context: Context, search: Search) {
    this.#context = context;
    this.#search = search;
  }

  get suggestion(): string {
    return suggestUnopened(this.#controls, this.#search.args.name);
  }

  async open(look: Survey): Promise<boolean> {
    const context = this.#context;
    const { view } = look;
    const mayStillOpen = context.desktop.history.msSinceInput < TIMES.otherTab;
    if (!view.window || view.window.id === this.#windowId || mayStillOpen || holdsDocuments(look.elements))
      return false;
    this.#windowId = view.window.id;
    this.#controls = await readUnopened(context, view.window, 'tab');
    const { wanted, anchor, purpose, args } = this.#search;
    const matches = withName(this.#controls, wanted.name).filter(
      ({ role }) => role === (args.kind ?? role) || role === 'label',
    );
    if (!PURPOSES.includes(purpose) || anchor || new Set(matches.map(pathOf)).size !== 1) return false;
    for (const { id, name } of matches[0].path.filter(({ isOpen }) => !isOpen)) {
      const now = await surveyTrees(context, view);
      // The entries of Qt's lists are known by their place, and not by the id of their object.
      const isIt = ({ control, kind, name: own }: Element): boolean =>
        kind === 'item' ? own === name : control?.id === id;
      const [tab, twin] = now.visible.filter(isIt);
      if (!tab || twin) return false;
      const ref = context.snapshots.refOf(context, tab, now);
      await context.plan('da_element', { ref, action: 'select' }).run(context.signal);
      await (await context.desktop.engine()).windows?.caughtUp?.(TIMES.busyProgram);
    }
    context.call.notes.push(`The tab ${quote(pathOf(matches[0]))} was selected for it.`);
    return true;
  }
}
