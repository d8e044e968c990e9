// Raw input tells a device's events from those that a program has injected.
import { Win } from './constants.ts';
import { OWN_INPUT_MARK } from './input.ts';
import { STRUCTS, Struct } from './structs.ts';
import type { Handle, Win32 } from './win32.ts';

/**
 * Usage pages and usages from the HID Usage Tables. A precision touchpad's moves have no device, as injected ones, so
 * its own reports of a finger are listened to.
 */
const DEVICES = {
  mouse: [0x01, 0x02],
  keyboard: [0x01, 0x06],
  touchScreen: [0x0d, 0x04],
  touchpad: [0x0d, 0x05],
};

export type RawEvent =
  | { readonly kind: 'key'; readonly key: number; readonly isDown: boolean }
  | { readonly kind: 'motion'; readonly distance: number }
  | { readonly kind: 'touch' | 'button' };

/** The window then gets WM_INPUT for this kind of device, whichever program is in front. False if Windows refuses. */
export function listenToDevice(api: Win32, window: Handle, kind: keyof typeof DEVICES): boolean {
  const [usUsagePage, usUsage] = DEVICES[kind];
  const { bytes } = new Struct('RAWINPUTDEVICE', {
    usUsagePage,
    usUsage,
    dwFlags: Win.RIDEV_INPUTSINK,
    hwndTarget: BigInt(window),
  });
  return api.RegisterRawInputDevices(bytes, 1, bytes.length) !== 0;
}

/** Reads the WM_INPUT message in hand. Undefined unless it comes from a device. */
export function readRawEvent(api: Win32, handle: Handle): RawEvent | undefined {
  const raw = new Struct('RAWINPUT');
  const read = (part: number): number =>
    api.GetRawInputData(handle, part, raw.bytes, Uint32Array.of(raw.bytes.length), STRUCTS.RAWINPUTHEADER.size) | 0;
  // A touch report is longer than the structure, and only its header matters.
  if (read(Win.RID_INPUT) <= 0 && read(Win.RID_HEADER) <= 0) return undefined;
  const source = new Struct('INPUT_MESSAGE_SOURCE');
  api.GetCurrentInputMessageSource(source.bytes);
  // Input that comes through Remote Desktop can lack a device too.
  const hasDevice = raw.handle('header.hDevice') !== 0 || api.GetSystemMetrics(Win.SM_REMOTESESSION) !== 0;
  if (!hasDevice || source.int('originId') === Win.IMO_INJECTED) return undefined;

  const type = raw.int('header.dwType');
  if (type === Win.RIM_TYPEHID) return { kind: 'touch' };
  if (type === Win.RIM_TYPEKEYBOARD) {
    if (raw.int('data.keyboard.ExtraInformation') === OWN_INPUT_MARK) return undefined;
    const isDown = (raw.short('data.keyboard.Flags') & Win.RI_KEY_BREAK) === 0;
    return { kind: 'key', key: raw.short('data.keyboard.VKey'), isDown };
  }
  if (raw.int('data.mouse.ulExtraInformation') === OWN_INPUT_MARK) return undefined;
  if (raw.short('data.mouse.usButtonFlags') !== 0) return { kind: 'button' };
  return { kind: 'motion', distance: Math.hypot(raw.int('data.mouse.lLastX'), raw.int('data.mouse.lLastY')) };
}
