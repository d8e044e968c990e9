// libpipewire, with its loop run from Node's, so that every callback comes on the main thread.
import koffi from 'koffi';
import { DaError, messageOf } from '../../../base/errors.ts';
import { memoryAt, whileReadable } from '../client/libc.ts';

const FUNCTIONS = {
  init: 'void pw_init(void *, void *)',
  newLoop: 'void *pw_loop_new(void *)',
  destroyLoop: 'void pw_loop_destroy(void *)',
  newContext: 'void *pw_context_new(void *, void *, size_t)',
  destroyContext: 'void pw_context_destroy(void *)',
  connect: 'void *pw_context_connect_fd(void *, int, void *, size_t)',
  newProperties: 'void *pw_properties_new_string(const char *)',
  newStream: 'void *pw_stream_new(void *, const char *, void *)',
  destroyStream: 'void pw_stream_destroy(void *)',
  addListener: 'void pw_stream_add_listener(void *, void *, void *, void *)',
  connectStream: 'int pw_stream_connect(void *, int, uint32_t, int, void *, uint32_t)',
  updateParams: 'int pw_stream_update_params(void *, void *, uint32_t)',
  disconnectStream: 'int pw_stream_disconnect(void *)',
  dequeue: 'void *pw_stream_dequeue_buffer(void *)',
  queue: 'int pw_stream_queue_buffer(void *, void *)',
};

/** Only those that return a pointer have their result used. */
export type Library = Record<keyof typeof FUNCTIONS, (...args: unknown[]) => bigint | null>;

let library: Library | undefined;

export function loadPipeWire(): Library {
  if (library) return library;
  try {
    const file = koffi.load('libpipewire-0.3.so.0');
    library = Object.fromEntries(
      Object.entries(FUNCTIONS).map(([name, text]): [string, Library['init']] => [name, file.func(text)]),
    ) as Library;
  } catch (error) {
    throw new DaError('UNSUPPORTED', `PipeWire's library cannot be loaded (${messageOf(error)})`, 'Install pipewire.');
  }
  library.init(null, null);
  return library;
}

export const pointerAt = (address: bigint, offset: number): bigint =>
  memoryAt(address, offset + 8).readBigUInt64LE(offset);

const LOOP_METHOD = koffi.proto('int', ['void *', 'int']);
/** Offsets in `struct spa_loop_control_methods`. */
const METHODS = { getFd: 8, enter: 24, leave: 32, iterate: 40 };

/**
 * The library offers these methods only through a macro: `pw_loop.control` is an interface, which has a table and its
 * data.
 */
function control(loop: bigint, method: keyof typeof METHODS): number {
  const face = pointerAt(loop, 16);
  return koffi.call(pointerAt(pointerAt(face, 16), METHODS[method]), LOOP_METHOD, pointerAt(face, 24), 0);
}

export interface PipeWire {
  readonly core: bigint;
  close(): void;
}

/** Takes over the descriptor that the portal gave. */
export function connectPipeWire(fd: number): PipeWire {
  const pw = loadPipeWire();
  const loop = pw.newLoop(null);
  const context = loop && pw.newContext(loop, null, 0);
  const core = context && pw.connect(context, fd, null, 0);
  if (!loop || !core) {
    if (context) pw.destroyContext(context);
    if (loop) pw.destroyLoop(loop);
    throw new DaError('NO_DISPLAY', 'PipeWire took no connection', 'Check that pipewire is installed and running.');
  }
  control(loop, 'enter');
  const stop = whileReadable(control(loop, 'getFd'), () => control(loop, 'iterate'));
  return {
    core,
    close() {
      stop();
      control(loop, 'leave');
      pw.destroyContext(context);
      pw.destroyLoop(loop);
    },
  };
}
