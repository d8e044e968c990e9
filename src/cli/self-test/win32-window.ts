// The self-test's window on Windows, of the system's standard controls.
import { Acc } from '../../engines/windows/accessibility/constants.ts';
import { readFormat, withClipboard, writeFormats } from '../../engines/windows/clipboard.ts';
import { Win } from '../../engines/windows/constants.ts';
import { Struct, textOf, toWide } from '../../engines/windows/structs.ts';
import { type Handle, loadWin32, type Win32 } from '../../engines/windows/win32.ts';
import { type NativeWindow, type Report, TICK_MS } from './native-window.ts';
import { LABELS, TARGET_SIZE } from './protocol.ts';

const MAGENTA = 0xff00ff;
const IDS = { button: 1, checkbox: 2, menuItem: 3, other: 4 };
/** These formats are drawing objects and not memory. Windows makes a bitmap again from its copy in memory. */
const OBJECT_FORMATS: readonly number[] = [Win.CF_BITMAP, Win.CF_METAFILEPICT, Win.CF_PALETTE, Win.CF_ENHMETAFILE];

function readAllFormats(api: Win32): Map<number, Buffer> {
  const formats = new Map<number, Buffer>();
  for (let format = api.EnumClipboardFormats(0); format; format = api.EnumClipboardFormats(format)) {
    const data = OBJECT_FORMATS.includes(format) ? undefined : readFormat(api, format);
    if (data?.length) formats.set(format, data);
  }
  return formats;
}

function registerClass(api: Win32, name: string, procedure: bigint, background: Handle): string {
  const wideName = toWide(name);
  const { bytes } = new Struct('WNDCLASSW', {
    lpfnWndProc: procedure,
    hbrBackground: BigInt(background),
    lpszClassName: api.addressOf(wideName),
  });
  api.RegisterClassW(bytes);
  return name;
}

function createMenuBar(api: Win32): Handle {
  const menu = api.CreateMenu();
  api.AppendMenuW(menu, 0, IDS.menuItem, LABELS.menuItem);
  const bar = api.CreateMenu();
  api.AppendMenuW(bar, Win.MF_POPUP, menu, LABELS.menu);
  return bar;
}

export function openWin32Window(report: Report): NativeWindow {
  const api = loadWin32();
  let targetClicks = 0;
  const { address: onTarget } = api.windowProcedure((id, message, first, second) => {
    if (message === Win.WM_LBUTTONDOWN) report({ targetClicks: ++targetClicks });
    return api.DefWindowProcW(id, message, first, second);
  });
  const { address: onWindow } = api.windowProcedure((id, message, first, second) => {
    const command = message === Win.WM_COMMAND ? first : undefined;
    if (command === IDS.button) report({ isPressed: true });
    if (command === IDS.checkbox) report({ isChecked: api.SendMessageW(second, Acc.BM_GETCHECK, 0, 0) !== 0 });
    if (command === IDS.menuItem) report({ isMenuChosen: true });
    if (message === Win.WM_SETFOCUS) api.SetFocus(api.GetWindow(id, Acc.GW_CHILD));
    return api.DefWindowProcW(id, message, first, second);
  });

  const frameClass = registerClass(api, 'SelfTest', onWindow, Win.COLOR_BTNFACE + 1);
  const frameStyle = Win.WS_OVERLAPPEDWINDOW | Win.WS_VISIBLE;
  const menuBar = createMenuBar(api);
  const window = api.CreateWindowExW(0, frameClass, LABELS.title, frameStyle, 80, 80, 420, 300, 0, menuBar, 0, null);
  const add = (className: string, text: string, style: number, id: number, [y, width, height]: number[]): Handle =>
    api.CreateWindowExW(
      0,
      className,
      text,
      Win.WS_CHILD | Win.WS_VISIBLE | style,
      20,
      y,
      width,
      height,
      window,
      id,
      0,
      null,
    );
  const field = add('EDIT', '', Win.WS_BORDER | Win.ES_MULTILINE, IDS.other, [20, 360, 90]);
  add('BUTTON', LABELS.button, 0, IDS.button, [120, 120, 30]);
  add('BUTTON', LABELS.checkbox, Acc.BS_AUTOCHECKBOX, IDS.checkbox, [160, 160, 24]);
  const targetClass = registerClass(api, 'SelfTestTarget', onTarget, api.CreateSolidBrush(MAGENTA));
  add(targetClass, '', 0, IDS.other, [205, TARGET_SIZE, TARGET_SIZE]);
  api.SetFocus(field);
  api.SetTimer(window, 1, TICK_MS, 0);

  const message = new Struct('MSG').bytes;
  return {
    handleEvent() {
      api.GetMessageW(message, 0, 0, 0);
      api.TranslateMessage(message);
      api.DispatchMessageW(message);
    },
    isOpen: () => api.IsWindow(window) !== 0,
    text: () => textOf((memory, length) => api.GetWindowTextW(field, memory, length)).replaceAll('\r', ''),
    async saveClipboard() {
      const formats = await withClipboard(api, () => readAllFormats(api));
      return () => withClipboard(api, () => writeFormats(api, formats));
    },
    close: () => void api.DestroyWindow(window),
  };
}
