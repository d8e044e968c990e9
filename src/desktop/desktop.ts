import { setMaxListeners } from 'node:events';
import { DaError } from '../base/errors.ts';
import { copyArea, type Frame } from '../base/frame.ts';
import { type Rect, sameRect } from '../base/geometry.ts';
import type { Capabilities, ConnectEngine, Engine } from './engine.ts';
import { History } from './history.ts';
import { Layout, type ScaleSetting } from './layout.ts';

const SPARE_FRAME_MS = 60_000;

function newLifetime(): AbortController {
  const lifetime = new AbortController();
  // Every running call listens to it.
  setMaxListeners(0, lifetime.signal);
  return lifetime;
}

/** The way to the engine. It connects on first use, and again after the desktop has gone. */
export class Desktop {
  readonly history = new History();
  readonly #connect: ConnectEngine;
  readonly #scale: ScaleSetting;
  #engine: Engine | undefined;
  /** The last engine whose end has been announced. */
  #ended: Engine | undefined;
  #lifetime = newLifetime();
  #connecting: Promise<Engine> | undefined;
  // Fresh memory for each frame would cost more than the capture itself.
  #spare: ArrayBuffer | undefined;
  readonly #spareTimer = setTimeout(() => {
    this.#spare = undefined;
  }, SPARE_FRAME_MS).unref();

  constructor(connect: ConnectEngine, scale: ScaleSetting) {
    this.#connect = connect;
    this.#scale = scale;
  }

  /** Aborts when the desktop of this moment has gone, so that no call carries on in the next one. */
  lifetime(): AbortSignal {
    if (this.#engine && this.#engine !== this.#ended && !this.#engine.isAlive()) {
      const lifetime = this.#lifetime;
      this.#ended = this.#engine;
      this.#lifetime = newLifetime();
      lifetime.abort(
        new DaError('NO_DISPLAY', 'the desktop has gone away', 'Call again once it is back, and look before you act.'),
      );
    }
    return this.#lifetime.signal;
  }

  async engine(): Promise<Engine> {
    if (this.#engine?.isAlive()) return this.#engine;
    this.lifetime();
    this.#connecting ??= this.#reconnect().finally(() => {
      this.#connecting = undefined;
    });
    return this.#connecting;
  }

  async need<Name extends keyof Capabilities>(name: Name): Promise<NonNullable<Engine[Name]>> {
    const capability = (await this.engine())[name];
    if (capability) return capability;
    throw new DaError('UNSUPPORTED', `this desktop gives no access to its ${name}`, 'Use another tool for this step.');
  }

  async layout(): Promise<Layout> {
    return new Layout(await (await this.need('screen')).displays(), this.#scale);
  }

  /** Captures an area, black where it is on no display. The frame is valid until `use` settles. */
  async withFrame<T>(layout: Layout, area: Rect, use: (frame: Frame) => T | Promise<T>): Promise<T> {
    const screen = await this.need('screen');
    const count = area.width * area.height;
    const spare = this.#spare;
    const memory = spare && spare.byteLength >= count * 4 ? spare : new ArrayBuffer(count * 4);
    this.#spare = undefined;
    const frame = { area, pixels: new Uint32Array(memory, 0, count) };
    const parts = layout.partsOf(area);
    if (parts.some((part) => sameRect(part, area))) {
      await screen.capture(frame);
    } else {
      frame.pixels.fill(0);
      for (const part of parts) {
        const piece = { area: part, pixels: new Uint32Array(part.width * part.height) };
        await screen.capture(piece);
        copyArea(piece, frame, part);
      }
    }
    const result = await use(frame);
    this.#spare = memory;
    this.#spareTimer.refresh();
    return result;
  }

  async close(): Promise<void> {
    await this.#connecting?.catch(() => undefined);
    await this.#engine?.close();
  }

  async #reconnect(): Promise<Engine> {
    const old = this.#engine;
    this.#engine = undefined;
    // An engine whose desktop has gone may fail to close, which must not keep the next one from connecting.
    await old?.close().catch(() => undefined);
    this.#engine = await this.#connect();
    return this.#engine;
  }
}
