import type { Point, Rect } from '../../base/geometry.ts';
import { fold, unitsOf } from '../../vision/match/folding.ts';
import type { Control, Role, State } from '../accessibility.ts';
import type { WindowInfo } from '../engine.ts';

/** What tells a text or an icon that only OCR knows from others like it. */
export interface Sighting {
  /** Its folded text; empty for an icon. */
  readonly text: string;
  readonly shape?: Uint8Array;
  /** The folded texts on each side in its row, which in a list say whose it is. */
  readonly before: string;
  readonly after: string;
  readonly hasTwins: boolean;
}

/** One line of a snapshot: a `control` of the accessibility tree, or a `sighting` by OCR. */
export interface Item {
  readonly kind: Role;
  readonly name: string;
  readonly value?: string;
  readonly states: readonly State[];
  readonly box: Rect;
  readonly point: Point;
  readonly window?: WindowInfo;
  readonly control?: Control;
  readonly sighting?: Sighting;
  /** An empty cell of a sheet can be named, but is not worth a line. */
  readonly isUnlisted?: boolean;
}

/** The outline cuts a longer text, so its further lines that show are listed on their own. */
export const LONGEST_SHOWN = 200;

/** Without case, spacing and the differences that OCR cannot see. */
export const folded = (text: string): string => unitsOf(fold([...text.normalize('NFC')]));

const NAMED_BY_CONTENT: ReadonlySet<Role> = new Set([
  'button',
  'link',
  'menu-item',
  'item',
  'cell',
  'label',
  'heading',
  'checkbox',
  'radio',
]);

/** Programs reuse a row or a button for other content, and it is then another thing. */
export const identityOf = ({ id, role, name }: Control): string =>
  `${id} ${role} ${NAMED_BY_CONTENT.has(role) ? name.trim().slice(0, 200) : ''}`;

/** A sheet's cell has a value, if only an empty one. A list's cell or header has just a name. */
export const isEditableCell = ({ kind, control }: Item): boolean => kind === 'cell' && control?.value !== undefined;

export const isTextField = ({ kind }: Pick<Item, 'kind'>): boolean => kind === 'input' || kind === 'password';

const plain = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[\s.:*]+$|\s+/g, '');

/** Apart from case, spacing and what ends a label. */
export const isSameName = (a: string, b: string): boolean => plain(a) === plain(b);

/** Only in what OCR has read can "L" and "1" be one name. */
export function goesBy({ name, control }: Item, wanted: string): boolean {
  return isSameName(name, wanted) || (!control?.name && folded(name) !== '' && folded(name) === folded(wanted));
}
