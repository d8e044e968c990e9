// sway's control socket, as sway-ipc(7) describes it.
import { dirname } from 'node:path';
import { moved, type Rect } from '../../../base/geometry.ts';
import type { Compositor } from '../compositor.ts';
import { exchange, type Ipc, type IpcWindow, socketOf } from './ipc.ts';

const MAGIC = 'i3-ipc';
const HEADER_BYTES = MAGIC.length + 8;
const RUN_COMMAND = 0;
const GET_TREE = 4;
const SCRATCHPAD = '__i3_scratch';

interface SwayNode {
  readonly id: number;
  readonly type: string;
  readonly name: string | null;
  readonly layout: string;
  /** Without its title bar. */
  readonly rect: Rect;
  readonly deco_rect: Rect;
  readonly window_rect: Rect;
  readonly focused: boolean;
  readonly fullscreen_mode?: number;
  readonly nodes: readonly SwayNode[];
  /** Bottom first. */
  readonly floating_nodes: readonly SwayNode[];
  /** Only windows have this. */
  readonly visible?: boolean;
  readonly pid?: number;
  readonly app_id?: string | null;
  readonly window_properties?: { readonly class?: string };
}

async function ask<Answer>(path: string, type: number, payload = ''): Promise<Answer> {
  const header = Buffer.from(Uint32Array.of(Buffer.byteLength(payload), type).buffer);
  const answer = await exchange(
    path,
    Buffer.concat([Buffer.from(MAGIC), header, Buffer.from(payload)]),
    (bytes) => bytes.length >= HEADER_BYTES && bytes.length >= HEADER_BYTES + bytes.readUInt32LE(MAGIC.length),
  );
  return JSON.parse(answer.subarray(HEADER_BYTES).toString());
}

interface SwayWindow extends IpcWindow {
  readonly isFloating: boolean;
  readonly isInScratchpad: boolean;
}

function windowsIn(parent: SwayNode, isFloating = false, isInScratchpad = false): SwayWindow[] {
  return [...parent.floating_nodes.toReversed(), ...parent.nodes].flatMap((node) => {
    const floats = isFloating || node.type === 'floating_con';
    if (node.visible === undefined)
      return windowsIn(node, floats, isInScratchpad || (node.type === 'workspace' && node.name === SCRATCHPAD));
    // Tabs belong to their container, not to one window.
    const isTab = node.type !== 'floating_con' && ['tabbed', 'stacked'].includes(parent.layout);
    const bar = isTab ? 0 : node.deco_rect.height;
    const { rect } = node;
    return {
      id: node.id,
      pid: node.pid || undefined,
      app: node.app_id ?? node.window_properties?.class ?? '',
      title: node.name ?? '',
      area: { ...rect, y: rect.y - bar, height: rect.height + bar },
      content: moved(node.window_rect, rect.x, rect.y),
      isVisible: node.visible,
      isFocused: node.focused,
      isMaximized: Boolean(node.fullscreen_mode),
      isFloating: floats,
      isInScratchpad,
    };
  });
}

export function swayIpc({ wayland, environment }: Compositor): Ipc | undefined {
  const usual = `${dirname(wayland.path)}/sway-ipc.${process.getuid?.()}.${wayland.compositorPid}.sock`;
  const path = socketOf(wayland.compositorPid, [usual, environment.SWAYSOCK]);
  if (!path) return undefined;
  const layerOf = (window: SwayWindow): number => (window.isMaximized ? 2 : Number(window.isFloating));
  const list = async (): Promise<SwayWindow[]> =>
    windowsIn(await ask<SwayNode>(path, GET_TREE)).sort((a, b) => layerOf(b) - layerOf(a));
  const run = async (id: number, ...commands: string[]): Promise<void> =>
    void (await ask(path, RUN_COMMAND, commands.map((command) => `[con_id=${id}] ${command}`).join(';')));

  return {
    list,
    activate: (id) => run(id, 'focus'),
    place: (id, { x, y, width, height }) =>
      run(id, 'floating enable', `resize set ${width} px ${height} px`, `move absolute position ${x} px ${y} px`),
    async change(id, change) {
      if (change === 'close') return run(id, 'kill');
      // sway neither minimises nor maximises. The scratchpad and full screen come nearest.
      if (change === 'minimize') return run(id, 'move scratchpad');
      const isHidden = (await list()).some((window) => window.id === id && window.isInScratchpad);
      return run(id, ...(isHidden ? ['focus'] : []), `fullscreen ${change === 'maximize' ? 'enable' : 'disable'}`);
    },
  };
}
