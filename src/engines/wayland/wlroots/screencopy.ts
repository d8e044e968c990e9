import { Serial } from '../../../base/async.ts';
import { DaError } from '../../../base/errors.ts';
import type { Frame } from '../../../base/frame.ts';
import { intersection } from '../../../base/geometry.ts';
import type { Arrangement, PlacedOutput } from '../arrangement.ts';
import type { Connection, Remote } from '../client/connection.ts';
import { type SharedMemory, sharedMemory } from '../client/libc.ts';
import { drawImage, type PixelLayout, XBGR, XRGB } from '../image.ts';

const Y_INVERT = 1;
const WITHOUT_CURSOR = 0;

/** By DRM's four-letter code, less its first letter where that only says whether there is an alpha channel. */
const LAYOUTS: Partial<Record<string, PixelLayout>> = {
  R24: XRGB,
  B24: XBGR,
  R30: { bytes: 4, shifts: [22, 12, 2] },
  B30: { bytes: 4, shifts: [2, 12, 22] },
  RG24: { ...XRGB, bytes: 3 },
  BG24: { ...XBGR, bytes: 3 },
};

function layoutOf(format: number): PixelLayout {
  // Wayland numbers the two commonest formats 0 and 1.
  const code = format <= 1 ? 'XR24' : Buffer.from(Uint32Array.of(format).buffer).toString('latin1');
  const layout = LAYOUTS[code.replace(/^[XA]/, '')];
  if (layout) return layout;
  throw new DaError('UNSUPPORTED', `the output's pixel format is ${code}`, 'Set it to 8 or 10 bits for each colour.');
}

type Shape = [format: number, width: number, height: number, stride: number];

interface Pool {
  readonly memory: SharedMemory;
  readonly remote: Remote<'wl_shm_pool'>;
}

export class Screencopy {
  readonly #wayland: Connection;
  readonly #manager: Remote<'zwlr_screencopy_manager_v1'>;
  readonly #shm: Remote<'wl_shm'>;
  readonly #turns = new Serial();
  /** By the output's id. Each is exactly one picture large, as niri takes any other size for a fatal error. */
  readonly #pools = new Map<number, Pool>();

  constructor(wayland: Connection) {
    this.#wayland = wayland;
    this.#manager = wayland.bind('zwlr_screencopy_manager_v1');
    this.#shm = wayland.bind('wl_shm');
  }

  capture({ outputs }: Arrangement, frame: Frame): Promise<void> {
    return this.#turns.run(async () => {
      for (const id of this.#pools.keys()) if (!outputs.some((output) => output.id === id)) this.#dropPool(id);
      for (const output of outputs) if (intersection(output.area, frame.area)) await this.#copy(output, frame);
    });
  }

  close(): Promise<void> {
    return this.#turns.run(async () => {
      for (const id of this.#pools.keys()) this.#dropPool(id);
    });
  }

  async #copy(output: PlacedOutput, frame: Frame): Promise<void> {
    let isBottomUp = false;
    let shape: Shape = [0, 0, 0, 0];
    let settle = (_succeeded: boolean): void => undefined;
    const step = async (): Promise<void> => {
      const succeeded = await this.#wayland.answer<boolean>((resolve) => {
        settle = resolve;
      });
      if (!succeeded)
        throw new DaError('NO_DISPLAY', `the compositor gave no picture of ${output.name}`, 'Check that it is on.');
    };
    const copy = this.#wayland.create('zwlr_screencopy_frame_v1', {
      buffer(...values) {
        shape = values;
        settle(true);
      },
      flags(flags) {
        isBottomUp = Boolean(flags & Y_INVERT);
      },
      ready: () => settle(true),
      failed: () => settle(false),
    });
    this.#manager.capture_output(copy.id, WITHOUT_CURSOR, output.id);
    let buffer: Remote<'wl_buffer'> | undefined;
    try {
      await step();
      const [format, width, height, stride] = shape;
      const layout = layoutOf(format);
      const { memory, remote } = this.#poolOf(output.id, stride * height);
      buffer = this.#wayland.create('wl_buffer');
      remote.create_buffer(buffer.id, 0, width, height, stride, format);
      copy.copy(buffer.id);
      await step();
      const { transform, area } = output;
      drawImage({ bytes: memory.bytes, width, height, stride, layout, transform, isBottomUp }, area, frame);
    } finally {
      copy.destroy();
      buffer?.destroy();
    }
  }

  #poolOf(outputId: number, size: number): Pool {
    const kept = this.#pools.get(outputId);
    if (kept?.memory.bytes.length === size) return kept;
    this.#dropPool(outputId);
    const pool = { memory: sharedMemory(size), remote: this.#wayland.create('wl_shm_pool') };
    this.#shm.create_pool(pool.remote.id, pool.memory.fd, size);
    this.#pools.set(outputId, pool);
    return pool;
  }

  #dropPool(outputId: number): void {
    const pool = this.#pools.get(outputId);
    pool?.remote.destroy();
    pool?.memory.close();
    this.#pools.delete(outputId);
  }
}
