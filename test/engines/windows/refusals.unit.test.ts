// Wine has no lock screen, no UAC and one integrity level, so here the calls into Windows are faked.
import { expect, test } from 'vitest';
import { Win } from '../../../src/engines/windows/constants.ts';
import { connectWindows } from '../../../src/engines/windows/engine.ts';
import { STRUCTS } from '../../../src/engines/windows/structs.ts';
import { runElevated } from '../../../src/install/tesseract/elevation.ts';

const [MEDIUM, HIGH, OTHER_PID] = [0x2000, 0x3000, 77];

function fakeWindows({
  session = 1,
  state = 0,
  isLocked = false,
  desktop = 'Default',
  targetLevel = MEDIUM,
  isSwapped = false,
  ...overrides
}) {
  const sent = [];
  const info = Buffer.alloc(20);
  info.writeInt32LE(state, 12);
  info.writeInt32LE(isLocked ? 0 : 1, 16);
  const functions = {
    ProcessIdToSessionId: (_, out) => out.writeInt32LE(session),
    WTSQuerySessionInformationW: (_server, _session, _class, out) => out.writeInt32LE(1),
    view: () => info,
    OpenInputDesktop: () => (desktop ? 1 : 0),
    GetUserObjectInformationW: (_desktop, _index, out) => out.write(desktop, 'utf16le'),
    GetForegroundWindow: () => 5,
    WindowFromPoint: () => 5,
    GetWindowThreadProcessId: (_, out) => out?.writeInt32LE(OTHER_PID),
    OpenProcess: (_rights, _inherit, pid) => pid,
    OpenProcessToken: (pid, _, out) => out.writeInt32LE(pid),
    GetTokenInformation: (pid, _class, label, _size, length) =>
      length.writeInt32LE(label.writeInt32LE(Number(pid) === OTHER_PID ? targetLevel : MEDIUM, 24)),
    QueryFullProcessImageNameW: (_process, _flags, out) => out.write('C:\\Windows\\regedit.exe', 'utf16le'),
    GetSystemMetrics: (index) => Number(index === Win.SM_SWAPBUTTON && isSwapped),
    SendInput: (count, events) => sent.push(events.readInt32LE(STRUCTS.INPUT['mi.dwFlags'])) && count,
    windowProcedure: () => ({ address: 1n, release() {} }),
    ...overrides,
  };
  return { sent, api: new Proxy(functions, { get: (known, name) => known[name] ?? (() => 0) }) };
}

const inputOf = ({ pointer, keyboard, windows }) => [
  () => pointer.press('left'),
  () => pointer.scroll(0, 1),
  () => keyboard.hold([{ name: 'Enter' }]),
  () => keyboard.type(['a']),
  () => windows.activate(5),
  () => windows.place(5, { x: 0, y: 0, width: 9, height: 9 }),
  () => windows.change(5, 'close'),
];

test.for([
  [{ session: 0 }, /session 0/],
  [{ isLocked: true }, /screen is locked/],
  [{ state: Win.WTSDisconnected }, /disconnected/],
  [{ desktop: '' }, /UAC/],
  [{ desktop: 'Winlogon' }, /UAC/],
])('with %j, capture and input are refused with the reason', async ([situation, message]) => {
  const { api, sent } = fakeWindows(situation);
  const engine = connectWindows(api);
  for (const attempt of [() => engine.screen.capture({}), ...inputOf(engine)]) {
    await expect(attempt()).rejects.toMatchObject({
      code: 'PERMISSION_DENIED',
      message: expect.stringMatching(message),
    });
  }
  expect(sent).toEqual([]);
});

test('input to an elevated window is refused', async () => {
  const { api, sent } = fakeWindows({ targetLevel: HIGH });
  for (const attempt of inputOf(connectWindows(api)))
    await expect(attempt()).rejects.toThrow(/^PERMISSION_DENIED: regedit runs as administrator/);
  expect(sent).toEqual([]);
});

test('with swapped buttons, a left click is sent as the right button', async () => {
  const { api, sent } = fakeWindows({ isSwapped: true });
  await (await connectWindows(api).pointer.press('left'))();
  expect(sent).toEqual([Win.MOUSEEVENTF_RIGHTDOWN, Win.MOUSEEVENTF_RIGHTUP]);
});

test('cloaked and tool windows are left out, and a frame has no invisible border', async () => {
  const [PLAIN, CLOAKED, TOOL] = [1, 2, 3];
  const { api } = fakeWindows({
    collect: () => [PLAIN, CLOAKED, TOOL],
    GetForegroundWindow: () => PLAIN,
    IsWindowVisible: () => 1,
    GetWindowLongW: (id, index) =>
      index === Win.GWL_STYLE ? id !== TOOL && Win.WS_CAPTION : id === TOOL && Win.WS_EX_TOOLWINDOW,
    DwmGetWindowAttribute(id, attribute, out) {
      out.set(
        Buffer.from(
          Int32Array.from(attribute === Win.DWMWA_CLOAKED ? [Number(id === CLOAKED)] : [-1900, 10, -1000, 510]).buffer,
        ),
      );
      return 0;
    },
  });
  expect(await connectWindows(api).windows.list()).toMatchObject([
    { id: PLAIN, area: { x: -1900, y: 10, width: 900, height: 500 } },
  ]);
});

test('a window is placed by its visible frame', async () => {
  const placed = [];
  const write = (out, ...edges) => out.set(Buffer.from(Int32Array.from(edges).buffer)) ?? 0;
  const { api } = fakeWindows({
    GetWindowRect: (_, out) => write(out, 93, 100, 507, 407),
    DwmGetWindowAttribute: (_id, _attribute, out) => write(out, 100, 100, 500, 400),
    SetWindowPos: (_id, _after, ...rest) => placed.push(rest.slice(0, 4)),
  });
  await connectWindows(api).windows.place(5, { x: 0, y: 20, width: 600, height: 500 });
  expect(placed).toEqual([[-7, 20, 614, 507]]);
});

test('the clipboard is not opened while the program that holds it hangs', async () => {
  const opened = [];
  const { api } = fakeWindows({
    GetClipboardOwner: () => 5,
    IsWindow: () => 1,
    IsClipboardFormatAvailable: () => 1,
    OpenClipboard: () => opened.push(1),
    pooled: { SendMessageTimeoutW: async () => 0 },
  });
  const { clipboard } = connectWindows(api);
  for (const attempt of [() => clipboard.read(), () => clipboard.write('a')])
    await expect(attempt()).rejects.toThrow(/^TIMEOUT: regedit holds the clipboard/);
  expect(opened).toEqual([]);
});

test('a declined UAC prompt is a clear message', async () => {
  const { api } = fakeWindows({ addressOf: () => 1n, GetLastError: () => Win.ERROR_CANCELLED });
  await expect(runElevated(api, () => [])).rejects.toThrow(
    /administrator rights was declined, so nothing was installed/,
  );
});
