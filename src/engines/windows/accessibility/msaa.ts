// Active Accessibility, for where UI Automation is missing. Windows are walked as windows, since Wine's objects for
// them lead nowhere, and the parts that a window draws itself through its object.
import { DaError } from '../../../base/errors.ts';
import type { Rect } from '../../../base/geometry.ts';
import type { ControlAction, State } from '../../../desktop/accessibility.ts';
import { statesWhere } from '../../states.ts';
import { Ole } from '../com/constants.ts';
import { type ComScope, guid, type Ref } from '../com/scope.ts';
import { takeValue, variantOf } from '../com/variants.ts';
import { packedPoint, STRUCTS } from '../structs.ts';
import { boundsOf } from '../surfaces.ts';
import type { Win32 } from '../win32.ts';
import { Acc } from './constants.ts';
import { type Element, type Facts, hasWorked, mayHavePressed, type Source } from './source.ts';
import { standardControl, standardText, takesLines } from './standard-controls.ts';
import { digest } from './tree-source.ts';

const ROLES: Partial<Record<number, Facts['role']>> = {
  [Acc.ROLE_SYSTEM_PUSHBUTTON]: 'button',
  [Acc.ROLE_SYSTEM_BUTTONDROPDOWN]: 'button',
  [Acc.ROLE_SYSTEM_BUTTONMENU]: 'button',
  [Acc.ROLE_SYSTEM_SPLITBUTTON]: 'button',
  [Acc.ROLE_SYSTEM_CHECKBUTTON]: 'checkbox',
  [Acc.ROLE_SYSTEM_RADIOBUTTON]: 'radio',
  [Acc.ROLE_SYSTEM_TEXT]: 'input',
  [Acc.ROLE_SYSTEM_COMBOBOX]: 'select',
  [Acc.ROLE_SYSTEM_DROPLIST]: 'select',
  [Acc.ROLE_SYSTEM_SLIDER]: 'slider',
  [Acc.ROLE_SYSTEM_PROGRESSBAR]: 'progress',
  [Acc.ROLE_SYSTEM_LINK]: 'link',
  [Acc.ROLE_SYSTEM_PAGETAB]: 'tab',
  [Acc.ROLE_SYSTEM_MENUPOPUP]: 'menu',
  [Acc.ROLE_SYSTEM_MENUITEM]: 'menu-item',
  [Acc.ROLE_SYSTEM_LISTITEM]: 'item',
  [Acc.ROLE_SYSTEM_OUTLINEITEM]: 'item',
  [Acc.ROLE_SYSTEM_CELL]: 'cell',
  [Acc.ROLE_SYSTEM_COLUMNHEADER]: 'cell',
  [Acc.ROLE_SYSTEM_ROWHEADER]: 'cell',
  [Acc.ROLE_SYSTEM_STATICTEXT]: 'label',
  [Acc.ROLE_SYSTEM_GRAPHIC]: 'icon',
  [Acc.ROLE_SYSTEM_DIALOG]: 'dialog',
  [Acc.ROLE_SYSTEM_SCROLLBAR]: 'ignored',
};
const SCROLLING: readonly number[] = [
  Acc.ROLE_SYSTEM_LIST,
  Acc.ROLE_SYSTEM_OUTLINE,
  Acc.ROLE_SYSTEM_TABLE,
  Acc.ROLE_SYSTEM_DOCUMENT,
];
const KINDS: Partial<Record<number, Facts['kind']>> = {
  [Acc.ROLE_SYSTEM_ROW]: 'row',
  [Acc.ROLE_SYSTEM_LISTITEM]: 'row',
  [Acc.ROLE_SYSTEM_OUTLINEITEM]: 'row',
  [Acc.ROLE_SYSTEM_TABLE]: 'table',
  [Acc.ROLE_SYSTEM_DOCUMENT]: 'page',
  [Acc.ROLE_SYSTEM_DIALOG]: 'dialog',
};
const CHILDREN_AT_ONCE = 64;

/** An object, or one of its simple parts by number. */
interface Part {
  readonly object: Ref<'IAccessible'>;
  readonly child: number;
}

const childIdOf = ({ child }: Part): Buffer => variantOf(Ole.VT_I4, child);

const statesOf = (bits: number): State[] =>
  statesWhere({
    focused: bits & Acc.STATE_SYSTEM_FOCUSED,
    disabled: bits & Acc.STATE_SYSTEM_UNAVAILABLE,
    checked: bits & (Acc.STATE_SYSTEM_CHECKED | Acc.STATE_SYSTEM_PRESSED),
    mixed: bits & Acc.STATE_SYSTEM_MIXED,
    selected: bits & Acc.STATE_SYSTEM_SELECTED,
    expanded: bits & Acc.STATE_SYSTEM_EXPANDED,
    collapsed: bits & Acc.STATE_SYSTEM_COLLAPSED,
    readonly: bits & Acc.STATE_SYSTEM_READONLY,
  });

/** A row that is scrolled out of view may call itself invisible too. */
function presenceOf(bits: number): Facts['presence'] {
  if (bits & Acc.STATE_SYSTEM_OFFSCREEN) return 'away';
  return bits & Acc.STATE_SYSTEM_INVISIBLE ? 'hidden' : 'showing';
}

/** From the top-level window down to this one. */
function windowsDownTo(api: Win32, window: number): number[] {
  const parent = Number(api.GetAncestor(window, Acc.GA_PARENT));
  return parent && parent !== Number(api.GetDesktopWindow()) ? [...windowsDownTo(api, parent), window] : [window];
}

export const clientOf = (com: ComScope, window: number): Promise<Ref<'IAccessible'> | undefined> =>
  com.object('IAccessible', (out) =>
    com.wait(() => com.api.pooled.AccessibleObjectFromWindow(window, Acc.OBJID_CLIENT, guid('IID_IAccessible'), out)),
  );

const numberOf = async (com: ComScope, part: Part, method: 'get_accRole' | 'get_accState'): Promise<number> =>
  Number(await com.value((out) => com.call(part.object, method, childIdOf(part), out))) || 0;

const textOf = (com: ComScope, part: Part, method: 'get_accName' | 'get_accValue'): Promise<string> =>
  com.text((out) => com.call(part.object, method, childIdOf(part), out));

async function locationOf(com: ComScope, part: Part): Promise<Rect> {
  const numbers = await com.receive((out) =>
    com.call(part.object, 'accLocation', out, out.subarray(4), out.subarray(8), out.subarray(12), childIdOf(part)),
  );
  const [x, y, width, height] = [0, 4, 8, 12].map((offset) => numbers.readInt32LE(offset));
  return { x, y, width, height };
}

async function* partsOf(com: ComScope, { object, child }: Part): AsyncIterable<Part> {
  const count = child === Acc.CHILDID_SELF ? await com.integer((out) => com.call(object, 'get_accChildCount', out)) : 0;
  const { size } = STRUCTS.VARIANT;
  for (let first = 0; first < count; first += CHILDREN_AT_ONCE) {
    const wanted = Math.min(CHILDREN_AT_ONCE, count - first);
    const variants = await com.receive(
      (out) => com.wait(() => com.api.pooled.AccessibleChildren(object.address, first, wanted, out, Buffer.alloc(4))),
      wanted * size,
    );
    const values = Array.from({ length: wanted }, (_, at) => takeValue(com.api, variants.subarray(at * size)));
    for (const found of values.map((value) => (typeof value === 'bigint' ? com.adopt('IUnknown', value) : value))) {
      if (typeof found === 'number') yield { object, child: found };
      if (typeof found !== 'object' || Array.isArray(found)) continue;
      const inner = await com.object('IAccessible', (out) =>
        com.call(found, 'QueryInterface', guid('IID_IAccessible'), out),
      );
      if (inner) yield { object: inner, child: Acc.CHILDID_SELF };
    }
  }
}

async function perform(com: ComScope, part: Part, action: ControlAction): Promise<boolean> {
  if (action === 'scrollIntoView') return false;
  if (action === 'press')
    return mayHavePressed(await com.act(() => com.call(part.object, 'accDoDefaultAction', childIdOf(part))));
  const flag = action === 'focus' ? Acc.SELFLAG_TAKEFOCUS : Acc.SELFLAG_TAKESELECTION;
  return hasWorked(await com.act(() => com.call(part.object, 'accSelect', flag, childIdOf(part))));
}

/** `keyFor` is given what tells the part from its siblings. `window` is 0 for a part that is no window. */
async function elementOf(
  com: ComScope,
  part: Part,
  window: number,
  keyFor: (traits: string) => string,
): Promise<Element | undefined> {
  const kind = await numberOf(com, part, 'get_accRole');
  if (kind === Acc.ROLE_SYSTEM_WINDOW && !window) return undefined;
  const bits = await numberOf(com, part, 'get_accState');
  const isPlain = kind === Acc.ROLE_SYSTEM_CLIENT && window !== 0;
  const standard = isPlain ? await standardControl(com, window) : undefined;
  const role = bits & Acc.STATE_SYSTEM_PROTECTED ? 'password' : (standard?.role ?? ROLES[kind] ?? 'group');
  // The name of a plain window is its text, which for an unknown kind of field could be a password.
  const isNameless = isPlain && (!standard || role === 'select');
  const name = isNameless ? '' : await textOf(com, part, 'get_accName');
  const key = keyFor(`${kind} ${name}`);
  const isDisabled = window !== 0 && !windowsDownTo(com.api, window).every((each) => com.api.IsWindowEnabled(each));
  return {
    key,
    window,
    role,
    name,
    states: [
      ...statesOf(bits | (isDisabled ? Acc.STATE_SYSTEM_UNAVAILABLE : 0)),
      ...statesWhere({ multiline: takesLines(com.api, window) }),
      ...(standard?.states ?? []),
    ],
    area: window ? boundsOf(com.api, window) : await locationOf(com, part),
    presence: window !== 0 && !com.api.IsWindowVisible(window) ? 'hidden' : presenceOf(bits),
    kind: KINDS[kind],
    scrolls: SCROLLING.includes(kind),
    async *children() {
      if (window) yield* childWindows(com, window);
      if (!isPlain || (await drawsParts(com, part, window))) yield* innerElements(com, part, key);
    },
    value: async () => (await standardText(com, window)) ?? textOf(com, part, isPlain ? 'get_accName' : 'get_accValue'),
    perform: (action) => perform(com, part, action),
    setValue: async (value) =>
      role !== 'select' &&
      hasWorked(await com.act(() => com.call(part.object, 'put_accValue', childIdOf(part), com.string(value)))),
  };
}

function childrenOf(api: Win32, window: number): number[] {
  const children: number[] = [];
  let child = Number(api.GetWindow(window, Acc.GW_CHILD));
  // The order can change meanwhile, and then lead in a circle.
  for (; child && !children.includes(child); child = Number(api.GetWindow(child, Acc.GW_HWNDNEXT)))
    children.push(child);
  return children;
}

/** Saves asking a plain window for children that are only its windows again. */
const drawsParts = async (com: ComScope, { object }: Part, window: number): Promise<boolean> =>
  (await com.integer((out) => com.call(object, 'get_accChildCount', out))) !== childrenOf(com.api, window).length;

async function windowElement(com: ComScope, window: number): Promise<Element | undefined> {
  const object = await clientOf(com, window);
  return object && elementOf(com, { object, child: Acc.CHILDID_SELF }, window, () => String(window));
}

async function* childWindows(com: ComScope, window: number): AsyncIterable<Element> {
  for (const child of childrenOf(com.api, window)) {
    const element = com.api.IsWindowVisible(child) ? await windowElement(com, child) : undefined;
    if (element) yield element;
  }
}

/** MSAA has no identities. A part's key is its kind and name, and how many of its siblings before it share those. */
async function* innerElements(com: ComScope, parent: Part, parentKey: string): AsyncIterable<Element> {
  const counts = new Map<string, number>();
  const keyFor = (traits: string): string => {
    counts.set(traits, (counts.get(traits) ?? 0) + 1);
    return `${parentKey}/${digest(`${counts.get(traits)} ${traits}`)}`;
  };
  for await (const part of partsOf(com, parent)) {
    const element = await elementOf(com, part, 0, keyFor);
    if (element) yield element;
  }
}

async function stepTowards(parent: Element, key: string): Promise<Element | undefined> {
  for await (const child of parent.children()) if (`${key}/`.startsWith(`${child.key}/`)) return child;
  return undefined;
}

export const MSAA: Source = {
  async describe(com) {
    if (await clientOf(com, Number(com.api.GetDesktopWindow()))) return 'Active Accessibility answers';
    throw new DaError(
      'UNSUPPORTED',
      'neither UI Automation nor Active Accessibility answers',
      'Sign out of Windows and in again.',
    );
  },
  root: windowElement,
  async pathTo(com, root, key) {
    const windows = windowsDownTo(com.api, Number.parseInt(key, 10) || 0);
    if (windows[0] !== root) return [];
    const path: Element[] = [];
    while (path.at(-1)?.key !== key) {
      const window = windows[path.length];
      const next = await (window ? windowElement(com, window) : stepTowards(path[path.length - 1], key));
      if (!next) return [];
      path.push(next);
    }
    return path;
  },
  async keysAt(com, root, point) {
    const hit = await com.wait(() => com.api.pooled.WindowFromPoint(packedPoint(point)));
    const windows = windowsDownTo(com.api, Number(hit));
    return windows[0] === root ? windows.map(String) : [];
  },
};
