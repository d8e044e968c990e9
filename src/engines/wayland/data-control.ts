import { closeSync } from 'node:fs';
import type { Connection, Remote } from './client/connection.ts';
import { pipe } from './client/libc.ts';
import type { Seat } from './client/seat.ts';
import { type Contents, readPipe, type Selection, writePipe } from './selection.ts';

const MANAGERS = ['ext_data_control_manager_v1', 'zwlr_data_control_manager_v1'] as const;

interface Offer {
  readonly remote: Remote<'data_control_offer'>;
  readonly types: string[];
}

/** The clipboard through the protocol for clipboard managers, which wlroots and KWin offer. */
export function dataControl(wayland: Connection, seat: Seat): Selection | undefined {
  const kind = MANAGERS.find((name) => wayland.offers(name));
  if (!kind) return undefined;
  const manager = wayland.bind(kind);
  let announced: Offer | undefined;
  let current: Offer | undefined;
  const device = wayland.create('data_control_device', {
    data_offer(id) {
      const types: string[] = [];
      announced = { types, remote: wayland.create('data_control_offer', { offer: (type) => types.push(type) }, id) };
    },
    selection(id) {
      current?.remote.destroy();
      current = id ? announced : undefined;
    },
    primary_selection: (id) => id && announced?.remote.destroy(),
  });
  manager.get_data_device(device.id, seat.id);

  function sourceOf(contents: Contents, onSent?: () => void): number {
    const source = wayland.create('data_control_source', {
      send: (type, fd) => writePipe(fd, contents.get(type)).then(onSent),
      cancelled: () => source.destroy(),
    });
    manager.create_data_source(source.id);
    for (const type of contents.keys()) source.offer(type);
    return source.id;
  }

  return {
    async types() {
      await wayland.sync();
      return current?.types ?? [];
    },
    async receive(type) {
      const { readEnd, writeEnd } = pipe();
      current?.remote.receive(type, writeEnd);
      const [bytes] = await Promise.all([readPipe(readEnd), wayland.sync().finally(() => closeSync(writeEnd))]);
      return bytes;
    },
    offer(contents, onSent) {
      device.set_selection(contents.size > 0 ? sourceOf(contents, onSent) : 0);
      return wayland.sync();
    },
  };
}
