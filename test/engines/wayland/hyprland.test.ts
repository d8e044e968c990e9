// Hyprland cannot run without a graphics card, so a stand-in answers on its control socket.
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { hyprlandIpc } from '../../../src/engines/wayland/wlroots/hyprland.ts';
import { scratchFolder } from '../../desktops/fixtures.ts';

const client = (address, title, more) => ({
  ...{ address, title, class: 'app', pid: 7, at: [10, 20], size: [300, 200], workspace: { id: 1, name: '1' } },
  ...{ mapped: true, hidden: false, floating: false, pinned: false, fullscreen: 0, focusHistoryID: 0, ...more },
});
const ANSWERS = {
  clients: [
    client('0x55e0c6e75980', 'tiled'),
    client('0xb', 'floating', { floating: true, focusHistoryID: 1 }),
    client('0xc', 'put away', { workspace: { id: -98, name: 'special:minimized' }, focusHistoryID: 2 }),
    client('0xd', 'unmapped', { mapped: false }),
  ],
  monitors: [{ activeWorkspace: { id: 1, name: '1' }, specialWorkspace: { id: 0, name: '' } }],
  activewindow: { address: '0x55e0c6e75980' },
  activeworkspace: { id: 1, name: '1' },
  cursorpos: { x: 3, y: 4 },
};

async function startHyprland(accepted = /^(?!hl\.)/) {
  const [folder, commands] = [scratchFolder(), []];
  mkdirSync(`${folder}/hypr/instance`, { recursive: true });
  const server = createServer((socket) =>
    socket.once('data', (request) => {
      const [, question, command] = /^j\/(.*)|^dispatch (.*)/.exec(String(request));
      if (question) socket.end(JSON.stringify(ANSWERS[question]));
      else socket.end(accepted.test(command) && commands.push(command) ? 'ok' : 'Invalid dispatcher');
    }),
  );
  await once(server.listen(`${folder}/hypr/instance/.socket.sock`), 'listening');
  onTestFinished(() => void server.close());
  return { folder, commands, ipc: hyprlandIpc(`${folder}/wayland-1`, process.pid) };
}

test("lists the windows from the top, and the pointer, but not another compositor's", async () => {
  const { folder, ipc } = await startHyprland();
  expect(await ipc.list()).toMatchObject([
    { title: 'put away', isVisible: false },
    { title: 'floating', isVisible: true, isFocused: false },
    { id: 0x55e0c6e75980, pid: 7, isFocused: true, area: { x: 10, y: 20, width: 300, height: 200 } },
  ]);
  expect(await ipc.pointer()).toEqual({ x: 3, y: 4 });
  expect(hyprlandIpc(`${folder}/wayland-1`, process.ppid)).toBeUndefined();
});

test('places a tiled window, and brings a put-away one back', async () => {
  const { ipc, commands } = await startHyprland();
  await ipc.place(0x55e0c6e75980, { x: -5, y: 6, width: 70, height: 80 });
  await ipc.change(0xc, 'maximize');
  expect(commands).toEqual([
    'togglefloating address:0x55e0c6e75980',
    'resizewindowpixel exact 70 80,address:0x55e0c6e75980',
    'movewindowpixel exact -5 6,address:0x55e0c6e75980',
    'movetoworkspacesilent 1,address:0xc',
    'focuswindow address:0xc',
    'fullscreen 1',
  ]);
});

test('speaks Lua where that is all it takes, and reports a refusal', async () => {
  const { ipc, commands } = await startHyprland(/^hl\.dsp\.window\.move/);
  await ipc.change(0xb, 'minimize');
  expect(commands).toEqual([
    'hl.dsp.window.move({ window = "address:0xb", workspace = "special:minimized", follow = false })',
  ]);
  await expect(ipc.change(0xb, 'close')).rejects.toThrow(/^UNSUPPORTED.*Invalid dispatcher/);
});
