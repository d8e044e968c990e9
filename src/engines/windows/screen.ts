import { DaError } from '../../base/errors.ts';
import { bytesOf, type Frame } from '../../base/frame.ts';
import type { Display, Screen } from '../../desktop/engine.ts';
import type { Access } from './access.ts';
import { Win } from './constants.ts';
import { STRUCTS, Struct } from './structs.ts';
import { type Handle, outValue, type Win32 } from './win32.ts';

function describeMonitor(api: Win32, monitor: Handle): Display {
  const info = new Struct('MONITORINFOEXW', { cbSize: STRUCTS.MONITORINFOEXW.size });
  api.GetMonitorInfoW(monitor, info.bytes);
  const name = info.text('szDevice');
  const mode = new Struct('DEVMODEW', { dmSize: STRUCTS.DEVMODEW.size });
  api.EnumDisplaySettingsW(name, Win.ENUM_CURRENT_SETTINGS, mode.bytes);
  const dpi = Number(outValue((out) => api.GetDpiForMonitor(monitor, Win.MDT_EFFECTIVE_DPI, out, Buffer.alloc(4))));
  return {
    name,
    primary: (info.int('dwFlags') & Win.MONITORINFOF_PRIMARY) !== 0,
    area: info.rect('rcMonitor'),
    scaleFactor: dpi / Win.USER_DEFAULT_SCREEN_DPI || 1,
    rotation: 90 * mode.int('dmDisplayOrientation'),
  };
}

function copyScreen(api: Win32, { area: { x, y, width, height }, pixels }: Frame): void {
  const screen = api.GetDC(0);
  const memory = api.CreateCompatibleDC(screen);
  // A negative height puts the top row first.
  const header = new Struct('BITMAPINFOHEADER', {
    biSize: STRUCTS.BITMAPINFOHEADER.size,
    biWidth: width,
    biHeight: -height,
    biPlanes: 1,
    biBitCount: 32,
  });
  const bits = Buffer.alloc(8);
  const bitmap = api.CreateDIBSection(screen, header.bytes, Win.DIB_RGB_COLORS, bits, 0, 0);
  try {
    const isCopied =
      bitmap && api.SelectObject(memory, bitmap) && api.BitBlt(memory, 0, 0, width, height, screen, x, y, Win.SRCCOPY);
    if (!isCopied) throw new Error(`Windows refused to copy the screen (error ${api.GetLastError()})`);
    api.GdiFlush();
    api.view(bits.readBigUInt64LE(), pixels.byteLength).copy(bytesOf(pixels));
  } finally {
    api.DeleteDC(memory);
    api.DeleteObject(bitmap);
    api.ReleaseDC(0, screen);
  }
}

export function createScreen(api: Win32, access: Access): Screen {
  return {
    async displays() {
      const monitors = api.collect((callback) => api.EnumDisplayMonitors(0, null, callback, 0));
      if (monitors.length > 0) return monitors.map((monitor) => describeMonitor(api, monitor));
      access.checkDesktop();
      throw new DaError('NO_DISPLAY', 'Windows reports no monitor', 'Connect or switch on a display.');
    },
    checkAccess: () => access.checkDesktop(),
    async capture(frame) {
      access.checkDesktop();
      copyScreen(api, frame);
    },
  };
}
