// Works out which row or card an element belongs to. That is all that tells one "Delete" from the next.
import { type Rect, right, sharedColumns } from '../../base/geometry.ts';
import { foldText } from '../../vision/match/folding.ts';
import { isSameShape } from '../../vision/shape.ts';
import { divideAmong, type Share } from './cards.ts';
import { CONTAINERS, type Element, FIELDS, has, isSheetCell } from './element.ts';
import { isSameLine, RowIndex } from './row-index.ts';

/** What an element's row or card said when it was seen. It is the same element only while the row still says that. */
export interface RowContext {
  readonly texts: readonly string[];
  /** The texts are in no twin's row, so they find the element again even if the program has made it anew. */
  readonly isUnique: boolean;
  readonly hasTwins: boolean;
  /** Where only places tell the cards apart: how far below its card's title the element was. */
  readonly drop?: number;
}

/** Places that differ by less than this many pixels are the same. */
const TOLERANCE = 4;
/** How far a card's texts may be from its button, in heights of that button. */
const CARD_REACH = 2.5;
const MIN_BUTTON_HEIGHT = 26;
const MAX_SURROUNDINGS = 4;
const NO_CONTEXT: RowContext = { texts: [], isUnique: false, hasTwins: false };

/** The tree's text is compared exactly, and OCR's without what OCR cannot see. */
const comparable = (text: string, { source }: Element): string => (source === 'ocr' ? foldText(text) || text : text);

/** Two elements with the same key and a like shape are twins. OCR's idea of a text's kind changes with a hover. */
export function twinKey(element: Element): string {
  const kind = element.control || element.value !== undefined || element.kind === 'password' ? element.kind : '';
  return `${element.window?.id} ${element.control ? 'tree' : 'ocr'} ${kind} ${comparable(element.name, element)}`;
}

/** OCR cannot tell a flat button from a label. */
const isCommand = ({ kind, control }: Element): boolean =>
  ['button', 'link', 'icon'].includes(kind) || (!control && kind === 'label');

export const looksAlike = (a: Element, b: Element): boolean =>
  a.shape && b.shape ? isSameShape(a.shape, b.shape) : a.shape === b.shape;

/** The rows and cards among the elements of one look. */
export class Rows {
  readonly #members: readonly Element[];
  readonly #paneIds: ReadonlySet<string>;
  readonly #index: RowIndex<Element>;
  readonly #byKey: Map<string, Element[]>;
  readonly #byAncestor = new Map<string, Element[]>();
  readonly #shares = new Map<readonly Element[], Map<Element, Share<Element>>>();
  readonly #textCounts = new Map<readonly Element[], Map<string, number>>();
  readonly #iconTwins = new Map<Element, Element[]>();

  /** `paneIds` are the controls that scroll. */
  constructor(elements: readonly Element[], paneIds: ReadonlySet<string>) {
    this.#paneIds = paneIds;
    this.#members = elements.filter(
      (element) => !CONTAINERS.has(element.kind) && !has(element, 'multiline') && (element.name || element.value),
    );
    this.#index = new RowIndex(this.#members);
    this.#byKey = Map.groupBy(elements, twinKey);
    for (const member of this.#members) {
      for (const { id } of member.control?.ancestors ?? []) {
        const key = `${member.window?.id} ${id}`;
        const inside = this.#byAncestor.get(key);
        if (inside) inside.push(member);
        else this.#byAncestor.set(key, [member]);
      }
    }
  }

  /** The elements that look the same as this one, itself included. */
  twinsOf(element: Element): readonly Element[] {
    const group = this.#byKey.get(twinKey(element)) ?? [element];
    if (!element.shape) return group;
    const twins = this.#iconTwins.get(element) ?? group.filter((other) => looksAlike(element, other));
    for (const twin of twins) if (!this.#iconTwins.has(twin)) this.#iconTwins.set(twin, twins);
    return twins;
  }

  hasTwinOf(element: Element): boolean {
    return this.#byKey.has(twinKey(element));
  }

  /** The other elements of its row or card, as opposed to those of its twins. */
  shareOf(element: Element, twins = this.twinsOf(element)): Share<Element> {
    const shares = this.#shares.get(twins) ?? this.#divide(twins);
    this.#shares.set(twins, shares);
    return shares.get(element) ?? { own: [], doubtful: [], around: [] };
  }

  contextOf(element: Element): RowContext {
    const twins = this.twinsOf(element);
    if (isSheetCell(element) || element.kind === 'menu') return NO_CONTEXT;
    if (twins.length === 1) return { ...NO_CONTEXT, texts: textsIn(this.#leadingLabels(element), element) };
    const counts = this.#countTexts(twins);
    const own = this.#ownTexts(element);
    const unique = own.filter((text) => counts.get(text) === 1);
    // A row's number stays where it is when the list is sorted, so it does not tell the row by itself.
    const isUnique = unique.some((text) => text.length > 2) && this.shareOf(element).doubtful.length === 0;
    const drop = isUnique && !element.control?.ancestors ? this.#dropOf(element, unique) : undefined;
    return { texts: isUnique ? unique : this.#allTexts(element), isUnique, hasTwins: true, drop };
  }

  /** Whether the element's row or card is the one that had this context. */
  isIn(element: Element, { texts, drop }: RowContext): boolean {
    if (texts.length === 0) return true;
    const now = new Set(this.#allTexts(element));
    if (!texts.every((text) => now.has(text))) return false;
    return drop === undefined || Math.abs((this.#dropOf(element, texts) ?? drop) - drop) <= 2 * TOLERANCE;
  }

  /** The nearest texts around a button without twins. They may be those of a card that is shown alone. */
  surroundingsOf(element: Element): Element[] {
    if (element.kind !== 'button' || element.isInPopup || this.twinsOf(element).length > 1) return [];
    const { box, control } = element;
    const reach = CARD_REACH * Math.max(box.height, MIN_BUTTON_HEIGHT);
    // A text without a letter is a clock or a counter more often than a title.
    const isTitle = (text: Element): boolean =>
      (text.kind === 'label' || text.kind === 'heading') &&
      /\p{L}|\p{Sc}/u.test(text.name) &&
      !text.control === !control;
    const gapTo = (text: Element): number =>
      Math.abs(text.box.y - box.y) + Math.max(0, -sharedColumns(text.box, box)) / 8;
    return this.#index
      .across({ ...box, y: box.y - reach, height: box.height + 2 * reach })
      .filter(
        (text) => text !== element && this.#areTogether(element, text) && isTitle(text) && gapTo(text) < 2 * reach,
      )
      .sort((a, b) => gapTo(a) - gapTo(b))
      .slice(0, MAX_SURROUNDINGS);
  }

  /** The text by which a person would name its row: the first that no twin's row has. */
  anchorOf(element: Element): Element | undefined {
    const twins = this.twinsOf(element);
    if (twins.length === 1) return undefined;
    const counts = this.#countTexts(twins);
    const unique = this.shareOf(element)
      .own.filter((member) => counts.get(comparable(member.name, member)) === 1)
      .sort((a, b) => (isSameLine(a.box, b.box) ? a.box.x - b.box.x : a.box.y - b.box.y));
    return unique.find(({ name }) => name.length > 2) ?? unique[0];
  }

  /** All that its row or card says, and all that stands before and after it. */
  #allTexts(element: Element): string[] {
    return [...this.#ownTexts(element), ...this.#textsAround(element)];
  }

  #dropOf(element: Element, texts: readonly string[]): number | undefined {
    const title = this.shareOf(element).own.find((member) => comparable(member.name, member) === texts[0]);
    return title && element.box.y - title.box.y;
  }

  #ownTexts(element: Element): string[] {
    return textsIn(this.shareOf(element).own, element);
  }

  /** Each is marked with its side, since the text between two twins is after one and before the other. */
  #textsAround(element: Element): string[] {
    const { box } = element;
    const isBefore = (other: Element): boolean =>
      isSameLine(other.box, box) ? other.box.x < box.x : other.box.y < box.y;
    const sides = Map.groupBy(this.shareOf(element).around, (other) => (isBefore(other) ? '\n<' : '\n>'));
    return [...sides].flatMap(([side, members]) => textsIn(members, element).map((text) => side + text));
  }

  /** In how many of the twins' rows each text is. */
  #countTexts(twins: readonly Element[]): Map<string, number> {
    let counts = this.#textCounts.get(twins);
    if (!counts) {
      counts = new Map();
      for (const text of twins.flatMap((twin) => this.#ownTexts(twin))) counts.set(text, (counts.get(text) ?? 0) + 1);
      this.#textCounts.set(twins, counts);
    }
    return counts;
  }

  /** A lone button after a text acts on what that text names, as in a list that a filter has cut to one row. */
  #leadingLabels(element: Element): Element[] {
    const isInRow = element.control?.ancestors?.some(({ kind }) => kind === 'row') ?? false;
    if (element.isInPopup || !(isCommand(element) || (isInRow && FIELDS.has(element.kind)))) return [];
    return this.shareOf(element).own.filter(
      (member) =>
        ['label', 'heading', 'cell', ...(isInRow ? ['link'] : [])].includes(member.kind) &&
        (isInRow || !member.isUnlisted) &&
        right(member.box) <= element.box.x + TOLERANCE,
    );
  }

  /** Things in two windows, menus or scrolling panes are side by side only by chance. */
  #areTogether(a: Element, b: Element): boolean {
    const paneOf = ({ control }: Element): string | undefined =>
      control?.ancestors?.findLast(({ id, kind }) => kind === 'table' || this.#paneIds.has(id))?.id;
    const isSamePane = !a.control || !b.control || paneOf(a) === paneOf(b);
    return a.window?.id === b.window?.id && !a.isInPopup === !b.isInPopup && isSamePane;
  }

  #divide(twins: readonly Element[]): Map<Element, Share<Element>> {
    const twinCounts = new Map<string, number>();
    for (const { id } of twins.flatMap(({ control }) => control?.ancestors ?? []))
      twinCounts.set(id, (twinCounts.get(id) ?? 0) + 1);
    const shares = new Map<Element, Share<Element>>();
    for (const twin of twins) {
      const own = this.#membersByTree(twin, twinCounts, twins.length > 1);
      if (own) shares.set(twin, { own, doubtful: [], around: [] });
    }
    // In a list whose entries have containers, one without texts is cut off by the edge of the view.
    const listOf = ({ control }: Element): string | undefined => {
      const ancestors = control?.ancestors ?? [];
      return ancestors[ancestors.findIndex(({ id }) => twinCounts.get(id) === 1) - 1]?.id;
    };
    const lists = new Set([...shares.keys()].flatMap((twin) => listOf(twin) ?? []));
    for (const twin of twins)
      if (!shares.has(twin) && lists.has(listOf(twin) ?? '')) shares.set(twin, { own: [], doubtful: [], around: [] });
    if (shares.size === twins.length) return shares;
    const placed = twins.filter(({ box }) => box.height > 0);
    for (const [twin, share] of this.#divideByPlace(placed, new Set(twins)))
      if (!shares.has(twin)) shares.set(twin, share);
    return shares;
  }

  /** The innermost row without a twin in it, or else the largest container without one. */
  #membersByTree(twin: Element, twinCounts: Map<string, number>, hasTwins: boolean): Element[] | undefined {
    const unshared = (twin.control?.ancestors ?? []).filter(({ id }) => twinCounts.get(id) === 1);
    const rows = unshared.filter(({ kind }) => kind === 'row').reverse();
    for (const { id } of hasTwins ? [...rows, ...unshared.slice(0, 1)] : rows) {
      const members = (this.#byAncestor.get(`${twin.window?.id} ${id}`) ?? []).filter((member) => member !== twin);
      // A box that only holds a row's buttons does not say whose they are.
      if (members.some(({ kind }) => kind !== 'button' && kind !== 'icon')) return members;
    }
    return undefined;
  }

  #divideByPlace(twins: readonly Element[], excluded: ReadonlySet<Element>): Map<Element, Share<Element>> {
    const shares = new Map(
      twins.map((twin): [Element, Share<Element>] => [twin, { own: [], doubtful: [], around: [] }]),
    );
    const add = (group: readonly Element[], found: readonly Share<Element>[]): void => {
      for (const [at, twin] of group.entries()) {
        shares.get(twin)?.own.push(...found[at].own);
        shares.get(twin)?.doubtful.push(...found[at].doubtful);
        shares.get(twin)?.around.push(...found[at].around);
      }
    };
    const isRelated = (twin: Element, other: Element): boolean =>
      !excluded.has(other) && this.#areTogether(twin, other);
    const lines = groupsOf(twins, 'y', (a, b) => isSameLine(a, b));
    const onTwinLines = new Set<Element>();
    for (const line of lines) {
      const [first] = line.sort((a, b) => a.box.x - b.box.x);
      const others = this.#index
        .across(first.box)
        .filter((other) => isRelated(first, other) && isSameLine(other.box, first.box));
      for (const other of others) onTwinLines.add(other);
      add(line, line.length === 1 ? [{ own: others, doubtful: [], around: [] }] : divideAmong(line, others, 'x'));
    }
    // The tree's plain texts and cells are not what cards repeat, and a page has thousands of them.
    const isInCards = twins.length > 1 && !(twins[0].control && ['label', 'cell', 'heading'].includes(twins[0].kind));
    const pitch = Math.min(...lines.slice(1).map(([{ box }], at) => box.y - lines[at][0].box.y));
    const columns = isInCards ? groupsOf(twins, 'x', (a, b) => sharedColumns(a, b) > 0) : [];
    for (const [at, column] of columns.entries()) {
      const { box } = column[0];
      const cardWidth = Math.abs(box.x - ((columns[at - 1] ?? columns[at + 1])?.[0].box.x ?? Infinity));
      const start = right(box) - cardWidth;
      const [first] = column.sort((a, b) => a.box.y - b.box.y);
      const others = this.#members.filter(
        (other) =>
          isRelated(first, other) &&
          !onTwinLines.has(other) &&
          (sharedColumns(other.box, first.box) > 0 ||
            (other.box.x >= start && other.box.x < first.box.x && this.#repeatsWith(other, column, lines))),
      );
      add(column, divideAmong(column, others, 'y', pitch));
    }
    return shares;
  }

  /** Whether every card has a text at this one's place, as for a title on the left above a button on the right. */
  #repeatsWith(text: Element, column: readonly Element[], lines: readonly (readonly Element[])[]): boolean {
    const twin = column.find(({ box }) => box.y > text.box.y) ?? column[column.length - 1];
    const beside = lines.find((line) => line.includes(twin))?.filter((other) => other !== twin) ?? [];
    const hasTextThere = ({ box }: Element): boolean => {
      const place = { ...text.box, x: text.box.x + box.x - twin.box.x, y: text.box.y + box.y - twin.box.y };
      // A text beside another twin is that of the next row, and shows only that the rows are evenly spaced.
      const isInNextRow = (other: Element): boolean => column.some((each) => isSameLine(each.box, other.box));
      return this.#index.across(place).some((other) => isAt(other.box, place) && !isInNextRow(other));
    };
    const stacked = column.filter((other) => other !== twin);
    return beside.length > 0 ? beside.every(hasTextThere) : stacked.some(hasTextThere);
  }
}

const isAt = (a: Rect, b: Rect): boolean => Math.abs(a.x - b.x) <= TOLERANCE && Math.abs(a.y - b.y) <= TOLERANCE;

/** Elements in order along an axis, in runs of those that go with the first of their run. */
function groupsOf(
  elements: readonly Element[],
  axis: 'x' | 'y',
  goTogether: (a: Rect, b: Rect) => boolean,
): Element[][] {
  const groups: Element[][] = [];
  for (const element of elements.toSorted((a, b) => a.box[axis] - b.box[axis])) {
    const last = groups.at(-1);
    if (last && goTogether(last[0].box, element.box)) last.push(element);
    else groups.push([element]);
  }
  return groups;
}

/** A control of the tree is checked by the tree alone. What is in a field counts only where nothing else tells the row. */
function textsIn(members: readonly Element[], element: Element): string[] {
  const usable = members.filter(({ source }) => !element.control || source === 'tree');
  const names = usable.filter(({ name }) => name !== '');
  const hasPlainText = names.some(({ kind }) => !FIELDS.has(kind) && kind !== 'button' && kind !== 'icon');
  const values = hasPlainText ? [] : usable.filter(({ value }) => value);
  const texts = [
    ...names.map((member) => comparable(member.name, member)),
    ...values.map((member) => comparable(member.value ?? '', member)),
  ];
  return [...new Set(texts)];
}
