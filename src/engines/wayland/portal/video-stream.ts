import { EventEmitter, once } from 'node:events';
import koffi from 'koffi';
import { DaError } from '../../../base/errors.ts';
import type { Image } from '../image.ts';
import { loadPipeWire } from './pipewire.ts';
import { bufferWishes, formatAt, formatWishes, imageIn, PARAMS, timeOf, type VideoFormat } from './video-format.ts';

const INPUT = 0;
const AUTOCONNECT = 0x1;
const MAP_BUFFERS = 0x4;
const DONT_RECONNECT = 0x80;
/** The states up to this one are those of a stream that has failed or is not connected. */
const UNCONNECTED = 0;
/** `struct pw_stream_events` has 12 words: its version, then the callbacks. A `struct spa_hook` follows in our block. */
const SLOTS = { stateChanged: 2, paramChanged: 5, addBuffer: 6, removeBuffer: 7, process: 8 };
const EVENT_WORDS = 12;
const HOOK_WORDS = 6;
/** Three buffers: the one that we hold, the one on its way, and the one that the compositor fills. */
const BUFFERS_IN_USE = 3;
const FRAME_LIMIT_MS = 15_000;
const LOOK_AGAIN_MS = 100;
/** The compositor copies every frame for as long as a stream runs, so an unused one is disconnected. */
const REST_AFTER_MS = 10_000;

/** The buffers must be kept alive during the call that takes the list. */
const listOf = (pods: readonly Buffer[]): BigUint64Array => BigUint64Array.from(pods, (pod) => koffi.address(pod));

/**
 * One output's pictures. An idle screen sends none, so the latest is held on to.
 *
 * PipeWire moves one buffer each way for each frame. On a busy machine it misses turns, after which frames stay behind
 * in the compositor's queue for good. They lie in shared memory all the same, so they are read from there.
 */
export class VideoStream extends EventEmitter<{ picture: []; progress: [] }> {
  hasEnded = false;
  readonly #pw = loadPipeWire();
  readonly #node: number;
  readonly #stream: bigint | null;
  readonly #listener = new BigUint64Array(EVENT_WORDS + HOOK_WORDS);
  readonly #wishes = { format: formatWishes(), buffers: bufferWishes() };
  readonly #restTimer = setTimeout(() => this.#disconnect(), REST_AFTER_MS).unref();
  readonly #buffers = new Set<bigint>();
  #isConnected = false;
  #format: VideoFormat | undefined;
  #latest: { readonly buffer: bigint; readonly image: Image; isHeld: boolean } | undefined;
  /** The times of the newest buffer that was read, and of the newest that was handed over. */
  #readTime = 0n;
  #handedTime = 0n;
  /** Buffers that we took at once wait in our own queue from then on. */
  #mostTakenAtOnce = 1;

  constructor(core: bigint, node: number) {
    super();
    this.setMaxListeners(0);
    this.#node = node;
    const properties = this.#pw.newProperties('media.type=Video media.category=Capture media.role=Screen');
    this.#stream = this.#pw.newStream(core, 'da-mcp', properties);
    this.#on('stateChanged', ['int', 'int'], (_old: number, state: number) => {
      this.hasEnded ||= this.#isConnected && state <= UNCONNECTED;
    });
    this.#on('paramChanged', ['uint32_t', 'void *'], (kind: number, pod: bigint | null) => {
      if (kind !== PARAMS.format || !pod) return;
      this.#format = formatAt(pod);
      this.#pw.updateParams(this.#stream, listOf(this.#wishes.buffers), this.#wishes.buffers.length);
    });
    this.#on('addBuffer', ['void *'], (buffer: bigint) => this.#buffers.add(buffer));
    this.#on('removeBuffer', ['void *'], (buffer: bigint) => {
      this.#buffers.delete(buffer);
      if (buffer === this.#latest?.buffer) this.#latest = undefined;
    });
    this.#on('process', [], () => this.#takeBuffers());
    this.#pw.addListener(this.#stream, this.#listener.subarray(EVENT_WORDS), this.#listener, null);
    this.#connect();
  }

  /** The image is valid only while `use` runs. */
  async withImage(use: (image: Image) => void): Promise<void> {
    const end = performance.now() + FRAME_LIMIT_MS;
    while (!this.hasEnded && performance.now() < end) {
      this.#restTimer.refresh();
      // With no buffer left to fill, the compositor has dropped frames.
      const stuck = this.#readAhead() + this.#mostTakenAtOnce - 1;
      if (stuck > 0 && stuck >= this.#buffers.size - BUFFERS_IN_USE) this.#disconnect();
      if (this.#latest) return use(this.#latest.image);
      this.#connect();
      await once(this, 'progress', { signal: AbortSignal.timeout(LOOK_AGAIN_MS) }).catch(() => undefined);
    }
    throw new DaError(
      'NO_DISPLAY',
      'the desktop sends no picture',
      'Check that the screen is on and that PipeWire runs.',
    );
  }

  close(): void {
    clearTimeout(this.#restTimer);
    [this.hasEnded, this.#isConnected] = [true, false];
    this.#pw.destroyStream(this.#stream);
    for (const slot of Object.values(SLOTS)) koffi.unregister(this.#listener[slot]);
  }

  #on<Values extends unknown[]>(
    event: keyof typeof SLOTS,
    types: string[],
    listener: (...values: Values) => void,
  ): void {
    const callback = (_data: unknown, ...values: Values): void => {
      listener(...values);
      this.emit('progress');
    };
    this.#listener[SLOTS[event]] = koffi.register(callback, koffi.pointer(koffi.proto('void', ['void *', ...types])));
  }

  /** The compositor starts with a whole picture. */
  #connect(): void {
    if (this.#isConnected) return;
    this.#isConnected = true;
    const { format } = this.#wishes;
    this.#pw.connectStream(
      this.#stream,
      INPUT,
      this.#node,
      AUTOCONNECT | MAP_BUFFERS | DONT_RECONNECT,
      listOf(format),
      format.length,
    );
  }

  #disconnect(): void {
    if (!this.#isConnected) return;
    // What is in the buffers now is too old for the next connection.
    this.#readAhead();
    if (this.#readTime > 0n) this.#handedTime = ++this.#readTime;
    [this.#isConnected, this.#latest, this.#mostTakenAtOnce] = [false, undefined, 1];
    this.#pw.disconnectStream(this.#stream);
    this.#buffers.clear();
  }

  #takeBuffers(): void {
    let taken = 0;
    for (let buffer = this.#pw.dequeue(this.#stream); buffer; buffer = this.#pw.dequeue(this.#stream), taken++) {
      this.#handedTime = timeOf(buffer);
      if (this.#handedTime >= this.#readTime) this.#read(buffer);
      if (buffer === this.#latest?.buffer) this.#latest.isHeld = true;
      else this.#pw.queue(this.#stream, buffer);
    }
    this.#mostTakenAtOnce = Math.max(this.#mostTakenAtOnce, taken);
  }

  /** Reads the buffers that are filled but not handed over, and counts them. A buffer's time is written last. */
  #readAhead(): number {
    const waiting = [...this.#buffers].filter((buffer) => timeOf(buffer) > this.#handedTime);
    for (const buffer of waiting.sort((a, b) => Number(timeOf(a) - timeOf(b))))
      if (timeOf(buffer) > this.#readTime) this.#read(buffer);
    return waiting.length;
  }

  #read(buffer: bigint): void {
    this.#readTime = timeOf(buffer);
    const image = this.#format && imageIn(buffer, this.#format);
    if (!image) return;
    if (this.#latest?.isHeld) this.#pw.queue(this.#stream, this.#latest.buffer);
    this.#latest = { buffer, image, isHeld: false };
    this.emit('picture');
  }
}
