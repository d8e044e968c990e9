// Hyprland's control socket, which takes hyprctl's commands, one for each connection.
import { existsSync, readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { DaError, quote } from '../../../base/errors.ts';
import type { Point } from '../../../base/geometry.ts';
import { exchange, type Ipc, socketOf } from './ipc.ts';

/** Hyprland does not minimise, so a window is put away on a workspace of this name. */
const MINIMIZED_WORKSPACE = 'special:minimized';

interface Workspace {
  readonly id: number;
  readonly name: string;
}

interface Client {
  readonly address: string;
  readonly mapped: boolean;
  readonly hidden: boolean;
  readonly at: readonly [number, number];
  readonly size: readonly [number, number];
  readonly workspace: Workspace;
  readonly floating: boolean;
  readonly pinned: boolean;
  /** A mode, or in older versions a boolean. */
  readonly fullscreen: number | boolean;
  readonly class: string;
  readonly title: string;
  readonly pid: number;
  readonly focusHistoryID: number;
}

interface Monitor {
  readonly activeWorkspace: Workspace;
  readonly specialWorkspace?: Workspace;
}

/** Special workspaces lie above the others. */
const layerOf = ({ workspace, fullscreen, floating, pinned }: Client): number =>
  (workspace.name.startsWith('special') ? 4 : 0) + (pinned ? 3 : fullscreen ? 2 : Number(floating));

export function hyprlandIpc(displayPath: string, compositorPid: number): Ipc | undefined {
  const candidates = [`${dirname(displayPath)}/hypr`, '/tmp/hypr']
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((instance) => `${folder}/${instance}/.socket.sock`));
  const path = socketOf(compositorPid, candidates);
  if (!path) return undefined;
  const send = async (command: string): Promise<string> =>
    (await exchange(path, Buffer.from(command), () => false)).toString();
  const ask = async <Answer>(question: string): Promise<Answer> => JSON.parse(await send(`j/${question}`));
  const named = (id: number): string => `address:0x${id.toString(16)}`;
  const clientOf = async (id: number): Promise<Client | undefined> =>
    (await ask<Client[]>('clients')).find(({ address }) => Number(address) === id);

  /** With a configuration in Lua, as from version 0.55, Hyprland takes commands only in Lua. */
  async function dispatch(classic: string, lua: string): Promise<void> {
    const answers: string[] = [];
    for (const command of [classic, `hl.dsp.${lua}`]) {
      const answer = (await send(`dispatch ${command}`)).trim();
      if (answer === 'ok') return;
      answers.push(quote(answer));
    }
    throw new DaError('UNSUPPORTED', `Hyprland refused: ${answers.join(', ')}`, 'Use its shortcuts, with da_key.');
  }

  const inLua = (id: number, fields = ''): string => `({ window = "${named(id)}"${fields && `, ${fields}`} })`;
  const sendTo = (id: number, workspace: string | number): Promise<void> =>
    dispatch(
      `movetoworkspacesilent ${workspace},${named(id)}`,
      `window.move${inLua(id, `workspace = "${workspace}", follow = false`)}`,
    );

  async function activate(id: number): Promise<void> {
    if ((await clientOf(id))?.workspace.name === MINIMIZED_WORKSPACE)
      await sendTo(id, (await ask<Workspace>('activeworkspace')).id);
    await dispatch(`focuswindow ${named(id)}`, `focus${inLua(id)}`);
  }

  return {
    async list() {
      const [clients, monitors, active] = await Promise.all([
        ask<Client[]>('clients'),
        ask<Monitor[]>('monitors'),
        ask<Partial<Client>>('activewindow'),
      ]);
      const shown = monitors.flatMap((monitor) => [monitor.activeWorkspace.id, monitor.specialWorkspace?.id]);
      return clients
        .filter(({ mapped }) => mapped)
        .sort((a, b) => layerOf(b) - layerOf(a) || a.focusHistoryID - b.focusHistoryID)
        .map((client) => {
          const area = { x: client.at[0], y: client.at[1], width: client.size[0], height: client.size[1] };
          return {
            id: Number(client.address),
            pid: client.pid > 0 ? client.pid : undefined,
            app: client.class,
            title: client.title,
            area,
            content: area,
            isVisible: !client.hidden && shown.includes(client.workspace.id),
            isFocused: client.address === active.address,
            isMaximized: Boolean(client.fullscreen),
          };
        });
    },
    activate,
    async place(id, { x, y, width, height }) {
      if (!(await clientOf(id))?.floating)
        await dispatch(`togglefloating ${named(id)}`, `window.float${inLua(id, 'action = "toggle"')}`);
      await dispatch(
        `resizewindowpixel exact ${width} ${height},${named(id)}`,
        `window.resize${inLua(id, `x = ${width}, y = ${height}`)}`,
      );
      await dispatch(`movewindowpixel exact ${x} ${y},${named(id)}`, `window.move${inLua(id, `x = ${x}, y = ${y}`)}`);
    },
    async change(id, change) {
      if (change === 'close') return dispatch(`closewindow ${named(id)}`, `window.close${inLua(id)}`);
      if (change === 'minimize') return sendTo(id, MINIMIZED_WORKSPACE);
      await activate(id);
      const mode = Number((await clientOf(id))?.fullscreen);
      if (Boolean(mode) === (change === 'maximize')) return;
      // This toggles a mode of the focused window.
      const [number, name] = mode > 1 ? [0, 'fullscreen'] : [1, 'maximized'];
      await dispatch(`fullscreen ${number}`, `window.fullscreen${inLua(id, `mode = "${name}"`)}`);
    },
    pointer: () => ask<Point>('cursorpos'),
  };
}
