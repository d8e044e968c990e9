// Windows' own buttons, fields and lists, operated through their window messages.
import type { State } from '../../../desktop/accessibility.ts';
import { statesWhere } from '../../states.ts';
import { type ComScope, NoAnswerError } from '../com/scope.ts';
import { Win } from '../constants.ts';
import { type MessageParameter, sendMessage } from '../messages.ts';
import { fromWide, textOf, toWide } from '../structs.ts';
import type { Win32 } from '../win32.ts';
import { Acc } from './constants.ts';
import type { Facts } from './source.ts';

const MAX_FIELD_LENGTH = 2 ** 24;
const MAX_OPTIONS = 5000;
const MAX_OPTION_LENGTH = 16_384;
const BUTTON_ROLES: Partial<Record<number, Facts['role']>> = {
  [Acc.BS_CHECKBOX]: 'checkbox',
  [Acc.BS_AUTOCHECKBOX]: 'checkbox',
  [Acc.BS_3STATE]: 'checkbox',
  [Acc.BS_AUTO3STATE]: 'checkbox',
  [Acc.BS_RADIOBUTTON]: 'radio',
  [Acc.BS_AUTORADIOBUTTON]: 'radio',
  [Acc.BS_GROUPBOX]: 'group',
};

/** The standard class that a window is built on, whatever its toolkit calls it. */
const baseClassOf = (api: Win32, window: number): string =>
  textOf((memory, length) => api.RealGetWindowClassW(window, memory, length)).toLowerCase();

const isTextField = (kind: string): boolean => kind === 'edit' || kind.startsWith('richedit');

export const takesLines = (api: Win32, window: number): boolean =>
  window !== 0 &&
  isTextField(baseClassOf(api, window)) &&
  (api.GetWindowLongW(window, Win.GWL_STYLE) & Win.ES_MULTILINE) !== 0;

async function send(
  com: ComScope,
  window: number,
  message: number,
  first = 0,
  second: MessageParameter = 0,
): Promise<number> {
  const answer = await com.wait(() => sendMessage(com.api, window, message, first, second));
  if (answer === undefined && com.api.IsWindow(window)) throw new NoAnswerError();
  return answer ?? -1;
}

/** Wine's MSAA calls all of these a plain client area. */
export async function standardControl(
  com: ComScope,
  window: number,
): Promise<{ role: Facts['role']; states: State[] } | undefined> {
  const kind = baseClassOf(com.api, window);
  if (kind === 'static') return { role: 'label', states: [] };
  if (kind === 'combobox') return { role: 'select', states: [] };
  if (kind !== 'button') return undefined;
  const role = BUTTON_ROLES[com.api.GetWindowLongW(window, Win.GWL_STYLE) & Acc.BS_TYPEMASK] ?? 'button';
  const check = role === 'checkbox' || role === 'radio' ? await send(com, window, Acc.BM_GETCHECK) : undefined;
  return { role, states: statesWhere({ checked: check === Acc.BST_CHECKED, mixed: check === Acc.BST_INDETERMINATE }) };
}

async function replaceText(com: ComScope, window: number, text: string): Promise<boolean> {
  if (!takesLines(com.api, window) && /[\r\n]/.test(text)) return false;
  await send(com, window, Win.EM_SETSEL, 0, -1);
  const canBeUndone = 1;
  await com.act(() => send(com, window, Win.EM_REPLACESEL, canBeUndone, toWide(text.replace(/\r?\n/g, '\r\n'))));
  return true;
}

/** All the text of a standard field, which accessibility may cut. Undefined for any other window. */
export async function standardText(com: ComScope, window: number): Promise<string | undefined> {
  if (!window || !isTextField(baseClassOf(com.api, window))) return undefined;
  const length = await send(com, window, Acc.WM_GETTEXTLENGTH);
  if (length < 0 || length > MAX_FIELD_LENGTH) return undefined;
  const text = Buffer.alloc(2 * (length + 1));
  await send(com, window, Acc.WM_GETTEXT, length + 1, text);
  return fromWide(text);
}

/** The options of a standard drop-down list. Undefined for any other window, and for a list that draws them itself. */
export async function standardOptions(com: ComScope, window: number): Promise<string[] | undefined> {
  if (!window || baseClassOf(com.api, window) !== 'combobox') return undefined;
  const style = com.api.GetWindowLongW(window, Win.GWL_STYLE);
  if (style & (Acc.CBS_OWNERDRAWFIXED | Acc.CBS_OWNERDRAWVARIABLE) && !(style & Acc.CBS_HASSTRINGS)) return undefined;
  const count = await send(com, window, Acc.CB_GETCOUNT);
  if (count > MAX_OPTIONS) return undefined;
  const names: string[] = [];
  // CB_GETLBTEXT is not told the size of its buffer, and the list can change after a length has been asked for.
  const name = Buffer.alloc(2 * MAX_OPTION_LENGTH);
  for (let index = 0; index < count; index++) {
    if ((await send(com, window, Acc.CB_GETLBTEXTLEN, index)) >= MAX_OPTION_LENGTH / 2) return undefined;
    if ((await send(com, window, Acc.CB_GETLBTEXT, index, name)) >= 0) names.push(fromWide(name));
  }
  return names;
}

async function chooseOption(com: ComScope, window: number, name: string): Promise<boolean> {
  const { api } = com;
  const index = await send(com, window, Acc.CB_FINDSTRINGEXACT, -1, toWide(name));
  if (index < 0) return false;
  await com.act(() => send(com, window, Acc.CB_SETCURSEL, index));
  const id = api.GetWindowLongW(window, Acc.GWLP_ID) & 0xffff;
  for (const notice of [Acc.CBN_SELENDOK, Acc.CBN_SELCHANGE])
    api.PostMessageW(api.GetAncestor(window, Acc.GA_PARENT), Win.WM_COMMAND, (notice << 16) | id, window);
  return true;
}

/**
 * Changes a field or a drop-down list as its user would. A text that is simply set reaches no undo list and leaves the
 * document unmodified, so an editor would close without saving it. Undefined for any other window.
 */
export async function setStandardValue(com: ComScope, window: number, value: string): Promise<boolean | undefined> {
  const kind = window ? baseClassOf(com.api, window) : '';
  if (isTextField(kind)) return replaceText(com, window, value);
  return kind === 'combobox' ? chooseOption(com, window, value) : undefined;
}
