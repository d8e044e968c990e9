// A page may undo or reformat a value long after it was read back, as when its server answers.
import type { DesktopContext } from '../context.ts';
import { contentOf, describeElement, type Element, isInPage } from '../elements/element.ts';
import type { Survey } from '../elements/survey.ts';
import { inspect } from '../resolve/by-ref.ts';

const MAX_EDITS = 50;

const isSameControl = (a: Element, b: Element): boolean =>
  a.window?.id === b.window?.id && a.control?.id === b.control?.id && a.name === b.name;

/** Keeps a control of a page as it was confirmed, in place of what was kept of it before. */
export function rememberEdit({ client }: DesktopContext, element: Element, isConfirmed: boolean): void {
  const others = client.edits.filter((edit) => !isSameControl(edit, element));
  client.edits = (isConfirmed && isInPage(element) ? [...others, element] : others).slice(-MAX_EDITS);
}

/** Tells once of each remembered edit that has not lasted. The program is asked only where the look suggests that. */
export async function undoneEdits(context: DesktopContext, look: Survey): Promise<string[]> {
  const notes: string[] = [];
  for (const edit of context.client.edits) {
    const seen = look.elements.find((element) => isSameControl(element, edit));
    if (!seen || contentOf(seen) === contentOf(edit)) continue;
    const now = await inspect(context, seen, look.view.stack);
    if (!now || contentOf(now) === contentOf(edit)) continue;
    notes.push(`Earlier, ${describeElement(edit)} was left ${contentOf(edit)}, but it is now ${contentOf(now)}.`);
    rememberEdit(context, edit, false);
  }
  return notes;
}
