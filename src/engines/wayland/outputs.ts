import type { Output } from './arrangement.ts';
import type { Connection, Global, Remote } from './client/connection.ts';

const CURRENT_MODE = 1;

/** The compositor's outputs, kept up to date by its events. */
export class Outputs {
  readonly #wayland: Connection;
  readonly #manager: Remote<'zxdg_output_manager_v1'>;
  readonly #known = new WeakMap<Global, () => Output>();

  constructor(wayland: Connection) {
    this.#wayland = wayland;
    this.#manager = wayland.bind('zxdg_output_manager_v1');
  }

  async list(): Promise<Output[]> {
    for (;;) {
      const fresh = this.#wayland.globals('wl_output').filter((global) => !this.#known.has(global));
      for (const global of fresh) this.#known.set(global, this.#follow(global));
      await this.#wayland.sync();
      const outputs = this.#wayland.globals('wl_output').map((global) => this.#known.get(global)?.());
      if (outputs.every((output) => output !== undefined))
        return outputs.filter(({ logical, pixels }) => logical.width > 0 && pixels.width > 0);
    }
  }

  #follow(global: Global): () => Output {
    const logical = { x: 0, y: 0, width: 0, height: 0 };
    const state = { name: `output-${global.name}`, transform: 0, wholeScale: 1 };
    const mode = { width: 0, height: 0 };
    const { id } = this.#wayland.bind(
      'wl_output',
      {
        geometry: (...values) => Object.assign(state, { transform: values[7] }),
        mode: (flags, width, height) => flags & CURRENT_MODE && Object.assign(mode, { width, height }),
        scale: (wholeScale) => Object.assign(state, { wholeScale }),
      },
      global,
    );
    const details = this.#wayland.create('zxdg_output_v1', {
      logical_position: (x, y) => Object.assign(logical, { x, y }),
      logical_size: (width, height) => Object.assign(logical, { width, height }),
      name: (name) => Object.assign(state, { name }),
    });
    this.#manager.get_xdg_output(details.id, id);
    return () => {
      // Some compositors give the mode of a turned output upright, and others as the panel has it.
      const isSideways = mode.width > mode.height !== logical.width > logical.height;
      const pixels = isSideways ? { width: mode.height, height: mode.width } : { ...mode };
      return { id, ...state, logical: { ...logical }, pixels };
    };
  }
}
