import { EventEmitter, once } from 'node:events';
import koffi from 'koffi';
import { DaError } from '../../../base/errors.ts';
import type { Point } from '../../../base/geometry.ts';
import type { Image } from '../image.ts';
import { loadPipeWire } from './pipewire.ts';
import { bufferWishes, cursorIn, formatAt, formatWishes, imageIn, PARAMS, type VideoFormat } from './video-format.ts';

const INPUT = 0;
const [AUTOCONNECT, MAP_BUFFERS, DONT_RECONNECT] = [0x1, 0x4, 0x80];
const STATES = { error: -1, unconnected: 0, connecting: 1, paused: 2, streaming: 3 };
/** `struct pw_stream_events` has 12 words: its version, then the callbacks. A `struct spa_hook` follows in our block. */
const SLOTS = { stateChanged: 2, paramChanged: 5, addBuffer: 6, removeBuffer: 7, process: 8 };
const [EVENT_WORDS, HOOK_WORDS] = [12, 6];
const FRAME_LIMIT_MS = 15_000;
/** The compositor copies every frame for as long as a stream runs, so an unused one rests. */
const REST_AFTER_MS = 10_000;

/** The buffers must be kept alive during the call that takes the list. */
const listOf = (pods: readonly Buffer[]): BigUint64Array => BigUint64Array.from(pods, (pod) => koffi.address(pod));

/** One output's pictures. An idle screen sends none, so the latest is held on to. */
export class VideoStream extends EventEmitter<{ picture: []; cursor: [Point]; progress: [] }> {
  readonly #pw = loadPipeWire();
  readonly #stream: bigint | null;
  readonly #listener = new BigUint64Array(EVENT_WORDS + HOOK_WORDS);
  readonly #wishes = { format: formatWishes(), buffers: bufferWishes() };
  readonly #restTimer = setTimeout(() => this.#rest(), REST_AFTER_MS).unref();
  #state = STATES.connecting;
  #isResting = false;
  #bufferCount = 0;
  #format: VideoFormat | undefined;
  #latest: { readonly buffer: bigint; readonly image: Image } | undefined;

  constructor(core: bigint, node: number) {
    super();
    this.setMaxListeners(0);
    const properties = this.#pw.newProperties('media.type=Video media.category=Capture media.role=Screen');
    this.#stream = this.#pw.newStream(core, 'da-mcp', properties);
    this.#on('stateChanged', ['int', 'int'], (_old: number, state: number) => {
      this.#state = state;
    });
    this.#on('paramChanged', ['uint32_t', 'void *'], (kind: number, pod: bigint | null) => {
      if (kind !== PARAMS.format || !pod) return;
      this.#format = formatAt(pod);
      this.#pw.updateParams(this.#stream, listOf(this.#wishes.buffers), this.#wishes.buffers.length);
    });
    this.#on('addBuffer', [], () => this.#bufferCount++);
    this.#on('removeBuffer', ['void *'], (buffer: bigint) => {
      this.#bufferCount--;
      if (buffer === this.#latest?.buffer) this.#latest = undefined;
    });
    this.#on('process', [], () => this.#takeBuffers());
    this.#pw.addListener(this.#stream, this.#listener.subarray(EVENT_WORDS), this.#listener, null);
    const flags = AUTOCONNECT | MAP_BUFFERS | DONT_RECONNECT;
    this.#pw.connectStream(this.#stream, INPUT, node, flags, listOf(this.#wishes.format), this.#wishes.format.length);
  }

  get hasEnded(): boolean {
    return this.#state <= STATES.unconnected;
  }

  /** The image is valid only while `use` runs. */
  async withImage(use: (image: Image) => void): Promise<void> {
    this.#restTimer.refresh();
    const signal = this.#latest ? undefined : AbortSignal.timeout(FRAME_LIMIT_MS);
    while (!this.#latest || this.hasEnded) {
      if (this.hasEnded || signal?.aborted)
        throw new DaError(
          'NO_DISPLAY',
          'the desktop sends no picture',
          'Check that the screen is on and that PipeWire runs.',
        );
      // The compositor sends a whole picture when a stream starts, but only if it had stopped.
      if (this.#isResting && this.#state === STATES.paused) {
        this.#isResting = false;
        this.#pw.setActive(this.#stream, true);
      }
      this.#restTimer.refresh();
      await once(this, 'progress', { signal }).catch(() => undefined);
    }
    use(this.#latest.image);
  }

  close(): void {
    clearTimeout(this.#restTimer);
    this.#pw.destroyStream(this.#stream);
    for (const slot of Object.values(SLOTS)) koffi.unregister(this.#listener[slot]);
    this.#state = STATES.unconnected;
    this.emit('progress');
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

  #takeBuffers(): void {
    let taken = 0;
    for (let buffer = this.#pw.dequeue(this.#stream); buffer; buffer = this.#pw.dequeue(this.#stream), taken++) {
      const [image, cursor] = [this.#format && imageIn(buffer, this.#format), cursorIn(buffer)];
      if (cursor) this.emit('cursor', cursor);
      if (image && !this.#isResting) {
        this.#giveBack();
        this.#latest = { buffer, image };
        this.emit('picture');
      } else this.#pw.queue(this.#stream, buffer);
    }
    // With every buffer waiting here, the compositor may have dropped the newest picture.
    if (taken > 1 && taken >= this.#bufferCount - 1) this.#rest();
  }

  #rest(): void {
    if (this.hasEnded) return;
    this.#isResting = true;
    this.#giveBack();
    this.#pw.setActive(this.#stream, false);
  }

  #giveBack(): void {
    if (this.#latest) this.#pw.queue(this.#stream, this.#latest.buffer);
    this.#latest = undefined;
  }
}
