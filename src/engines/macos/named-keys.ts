import type { Key, KeyName } from '../../desktop/input/keys.ts';
import { FUNCTION_KEYS, KEYPAD_DIGITS, Mac, VK } from './constants.ts';

export interface PhysicalKey {
  readonly code: number;
  /** The flags that a modifier sets for as long as it is down. */
  readonly holds?: number;
  /** The flags on this key's own events. System shortcuts such as Ctrl+Left need them. */
  readonly marks?: number;
}

const onKeypad = (code: number): PhysicalKey => ({ code, marks: Mac.kCGEventFlagMaskNumericPad });
const withFn = (code: number): PhysicalKey => ({ code, marks: Mac.kCGEventFlagMaskSecondaryFn });
const arrow = (code: number): PhysicalKey => ({
  code,
  marks: Mac.kCGEventFlagMaskSecondaryFn | Mac.kCGEventFlagMaskNumericPad,
});

export const SHIFT = { code: VK.Shift, holds: Mac.kCGEventFlagMaskShift | Mac.NX_DEVICELSHIFTKEYMASK };
export const OPTION = { code: VK.Option, holds: Mac.kCGEventFlagMaskAlternate | Mac.NX_DEVICELALTKEYMASK };

const NAMED_KEYS: Partial<Record<KeyName, PhysicalKey>> = {
  Control: { code: VK.Control, holds: Mac.kCGEventFlagMaskControl | Mac.NX_DEVICELCTLKEYMASK },
  Shift: SHIFT,
  Alt: OPTION,
  Meta: { code: VK.Command, holds: Mac.kCGEventFlagMaskCommand | Mac.NX_DEVICELCMDKEYMASK },
  AltGraph: { code: VK.RightOption, holds: Mac.kCGEventFlagMaskAlternate | Mac.NX_DEVICERALTKEYMASK },
  Enter: { code: VK.Return },
  Tab: { code: VK.Tab },
  Escape: { code: VK.Escape },
  Backspace: { code: VK.Delete },
  Delete: withFn(VK.ForwardDelete),
  Insert: withFn(VK.Help),
  Home: withFn(VK.Home),
  End: withFn(VK.End),
  PageUp: withFn(VK.PageUp),
  PageDown: withFn(VK.PageDown),
  ArrowLeft: arrow(VK.LeftArrow),
  ArrowUp: arrow(VK.UpArrow),
  ArrowRight: arrow(VK.RightArrow),
  ArrowDown: arrow(VK.DownArrow),
  NumLock: withFn(VK.ANSI_KeypadClear),
  ContextMenu: { code: VK.ContextualMenu },
  NumpadEnter: onKeypad(VK.ANSI_KeypadEnter),
  NumpadAdd: onKeypad(VK.ANSI_KeypadPlus),
  NumpadSubtract: onKeypad(VK.ANSI_KeypadMinus),
  NumpadMultiply: onKeypad(VK.ANSI_KeypadMultiply),
  NumpadDivide: onKeypad(VK.ANSI_KeypadDivide),
  NumpadDecimal: onKeypad(VK.ANSI_KeypadDecimal),
};

/** Undefined for a key that Macs lack, and for Caps Lock, which no event can switch. */
export function physicalKey(key: Exclude<Key, { character: string }>): PhysicalKey | undefined {
  if ('name' in key) return NAMED_KEYS[key.name];
  if ('keypadDigit' in key) return onKeypad(KEYPAD_DIGITS[key.keypadDigit]);
  return key.functionKey <= FUNCTION_KEYS.length ? withFn(FUNCTION_KEYS[key.functionKey - 1]) : undefined;
}
