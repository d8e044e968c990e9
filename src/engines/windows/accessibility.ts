import { DaError } from '../../base/errors.ts';
import type { Accessibility } from '../../desktop/accessibility.ts';
import { Win } from './constants.ts';
import { outValue, type Win32 } from './win32.ts';

/** {618736E0-3C3D-11CF-810C-00AA00389B71}, as it lies in memory. */
const IID_IACCESSIBLE = Buffer.from('e03687613d3ccf11810c00aa00389b71', 'hex');

export function windowsAccessibility(api: Win32): Accessibility {
  return {
    async describe() {
      api.CoInitializeEx(null, Win.COINIT_APARTMENTTHREADED);
      const object = outValue((out) =>
        api.AccessibleObjectFromWindow(api.GetDesktopWindow(), Win.OBJID_CLIENT, IID_IACCESSIBLE, out),
      );
      if (!object)
        throw new DaError('UNSUPPORTED', 'Active Accessibility does not answer', 'Sign out of Windows and in again.');
      return 'Active Accessibility answers';
    },
  };
}
