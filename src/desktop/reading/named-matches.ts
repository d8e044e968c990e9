// Text search among the names that programs give their controls, such as an icon button's.
import { contains } from '../../base/geometry.ts';
import type { Element } from '../../vision/elements.ts';
import type { Kind } from '../../vision/kinds/classify.ts';
import type { Query } from '../../vision/match/query.ts';
import { findMatches, type Match } from '../../vision/match/search.ts';
import type { Role } from '../accessibility.ts';
import type { PlacedControl } from './controls.ts';

const KIND_OF_ROLE: Partial<Record<Role, Kind>> = {
  button: 'button',
  toggle: 'button',
  select: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  input: 'input',
  password: 'input',
  slider: 'input',
  menu: 'menu',
  'menu-item': 'menu-item',
  icon: 'icon',
  link: 'label',
  tab: 'label',
  item: 'label',
  cell: 'label',
  label: 'label',
  heading: 'label',
};
/** Text that shows beats an equally good name that does not. */
const UNSEEN = 0.5;

/** Roles whose name is the text that they show. */
export const showsItsName = ({ control }: PlacedControl): boolean =>
  ['label', 'heading', 'menu', 'menu-item'].includes(control.role);

export function elementOf({ control: { role, name, states }, box }: PlacedControl): Element | undefined {
  const kind = KIND_OF_ROLE[role];
  if (!kind || name === '') return undefined;
  const toggle = kind === 'checkbox' || kind === 'radio' ? { isChecked: states.includes('checked'), box } : undefined;
  return { kind, text: name, confidence: 1, box, readings: [[{ text: name, box }]], toggle };
}

/** Adds the controls that go by the text to what OCR has read, and gives those that are both their true kind. */
export function withNamed(read: readonly Match[], controls: readonly PlacedControl[], query: Query): Match[] {
  const matches = [...read];
  // A button comes before the label inside it.
  for (const placed of controls) {
    const element = elementOf(placed);
    const [match] = element ? findMatches([element], query) : [];
    if (!element || !match) continue;
    const same = matches.findIndex(({ center }) => contains(placed.box, center));
    if (same >= 0) {
      const known = matches[same];
      if (element.kind !== 'label' && element.kind !== 'icon')
        matches[same] = { ...known, element: { ...known.element, kind: element.kind } };
    } else if (match.text === element.text || element.kind !== 'label') {
      // Where a word of a long label is, only OCR can tell.
      matches.push({ ...match, box: placed.box, center: placed.point, rank: match.rank + UNSEEN });
    }
  }
  return matches.sort((a, b) => a.rank - b.rank);
}
