// What UI Automation's properties say of an element.
import { fromEdges } from '../../../base/geometry.ts';
import { statesWhere } from '../../states.ts';
import type { Value } from '../com/variants.ts';
import type { Win32 } from '../win32.ts';
import { Acc } from './constants.ts';
import type { Facts } from './source.ts';
import { takesLines } from './standard-controls.ts';

/** These come with each element. Its text does not: that is asked for once the element is known to be no password. */
export const CACHED = {
  runtimeId: Acc.UIA_RuntimeIdPropertyId,
  bounds: Acc.UIA_BoundingRectanglePropertyId,
  type: Acc.UIA_ControlTypePropertyId,
  name: Acc.UIA_NamePropertyId,
  window: Acc.UIA_NativeWindowHandlePropertyId,
  hasFocus: Acc.UIA_HasKeyboardFocusPropertyId,
  isEnabled: Acc.UIA_IsEnabledPropertyId,
  isPassword: Acc.UIA_IsPasswordPropertyId,
  isOffscreen: Acc.UIA_IsOffscreenPropertyId,
  scrolls: Acc.UIA_IsScrollPatternAvailablePropertyId,
  isReadOnly: Acc.UIA_ValueIsReadOnlyPropertyId,
  expansion: Acc.UIA_ExpandCollapseExpandCollapseStatePropertyId,
  isSelected: Acc.UIA_SelectionItemIsSelectedPropertyId,
  toggle: Acc.UIA_ToggleToggleStatePropertyId,
  aria: Acc.UIA_AriaPropertiesPropertyId,
  headingLevel: Acc.UIA_HeadingLevelPropertyId,
  row: Acc.UIA_GridItemRowPropertyId,
  column: Acc.UIA_GridItemColumnPropertyId,
  rowCount: Acc.UIA_GridRowCountPropertyId,
  overflows: Acc.UIA_ScrollVerticallyScrollablePropertyId,
  makesItemsOnDemand: Acc.UIA_IsItemContainerPatternAvailablePropertyId,
} as const;

/** A property that the element lacks is undefined. */
export type Properties = Record<keyof typeof CACHED, Value>;

const ROLES: Partial<Record<number, Facts['role']>> = {
  [Acc.UIA_ButtonControlTypeId]: 'button',
  [Acc.UIA_SplitButtonControlTypeId]: 'button',
  [Acc.UIA_CheckBoxControlTypeId]: 'checkbox',
  [Acc.UIA_RadioButtonControlTypeId]: 'radio',
  [Acc.UIA_EditControlTypeId]: 'input',
  [Acc.UIA_ComboBoxControlTypeId]: 'select',
  [Acc.UIA_SliderControlTypeId]: 'slider',
  [Acc.UIA_SpinnerControlTypeId]: 'slider',
  [Acc.UIA_ProgressBarControlTypeId]: 'progress',
  [Acc.UIA_HyperlinkControlTypeId]: 'link',
  [Acc.UIA_TabItemControlTypeId]: 'tab',
  [Acc.UIA_MenuControlTypeId]: 'menu',
  [Acc.UIA_MenuItemControlTypeId]: 'menu-item',
  [Acc.UIA_ListItemControlTypeId]: 'item',
  [Acc.UIA_TreeItemControlTypeId]: 'item',
  [Acc.UIA_DataItemControlTypeId]: 'cell',
  [Acc.UIA_HeaderItemControlTypeId]: 'cell',
  [Acc.UIA_TextControlTypeId]: 'label',
  [Acc.UIA_ImageControlTypeId]: 'icon',
  [Acc.UIA_WindowControlTypeId]: 'dialog',
  [Acc.UIA_ScrollBarControlTypeId]: 'ignored',
};

const KINDS: Partial<Record<number, Facts['kind']>> = {
  [Acc.UIA_TableControlTypeId]: 'table',
  [Acc.UIA_DataGridControlTypeId]: 'table',
  [Acc.UIA_DocumentControlTypeId]: 'page',
  [Acc.UIA_WindowControlTypeId]: 'dialog',
};

function roleOf({ type, isPassword, isReadOnly, toggle, headingLevel, column }: Properties): Facts['role'] {
  if (isPassword) return 'password';
  if (Number(headingLevel) > Acc.HeadingLevel_None) return 'heading';
  // A document is an editor's text or a web page.
  const mayHoldText = type === Acc.UIA_DocumentControlTypeId || type === Acc.UIA_SpinnerControlTypeId;
  if (mayHoldText && isReadOnly === false) return 'input';
  // A data item is a table's row or its cell, and only a cell has a column. WPF's cells have no type of their own.
  if (type === Acc.UIA_DataItemControlTypeId && column === undefined) return 'item';
  const role = ROLES[Number(type)] ?? (column === undefined ? 'group' : 'cell');
  return role === 'button' && toggle !== undefined ? 'toggle' : role;
}

export function factsOf(api: Win32, properties: Properties): Facts {
  const { runtimeId, bounds, name, toggle, expansion, row, column, rowCount } = properties;
  const [x, y, width, height] =
    Array.isArray(bounds) && bounds.length === 4 && bounds.every(Number.isFinite) ? bounds : [0, 0, 0, 0];
  const role = roleOf(properties);
  const window = Number(properties.window ?? 0);
  // A container without a size calls itself off the screen, even where its children show.
  const isAway = properties.isOffscreen === true && !(role === 'group' && width * height === 0);
  const isLong = properties.type === Acc.UIA_DocumentControlTypeId || /\bmultiline=true/.test(String(properties.aria));
  return {
    key: Array.isArray(runtimeId) ? runtimeId.join('.') : '',
    window,
    role,
    name: typeof name === 'string' ? name : '',
    states: statesWhere({
      focused: properties.hasFocus,
      disabled: properties.isEnabled === false,
      checked: toggle === Acc.ToggleState_On || (role === 'radio' && properties.isSelected),
      mixed: toggle === Acc.ToggleState_Indeterminate,
      selected: role !== 'radio' && properties.isSelected,
      expanded:
        expansion === Acc.ExpandCollapseState_Expanded || expansion === Acc.ExpandCollapseState_PartiallyExpanded,
      collapsed: expansion === Acc.ExpandCollapseState_Collapsed,
      multiline: role === 'input' && (isLong || takesLines(api, window)),
      readonly: role === 'input' && properties.isReadOnly,
    }),
    area: fromEdges(Math.round(x), Math.round(y), Math.round(x + width), Math.round(y + height)),
    presence: isAway ? 'away' : 'showing',
    scrolls: properties.scrolls === true,
    isVirtual: properties.makesItemsOnDemand === true && properties.overflows === true,
    kind: role === 'item' ? 'row' : KINDS[Number(properties.type)],
    cell: role !== 'item' && typeof row === 'number' && typeof column === 'number' ? { row, column } : undefined,
    level: role === 'heading' ? Number(properties.headingLevel) - Acc.HeadingLevel_None : undefined,
    rowCount: typeof rowCount === 'number' && rowCount > 0 ? rowCount : undefined,
  };
}
