// The pasteboard, processes, and the system's programs that the engine runs.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import sharp from 'sharp';
import { paint } from './graphics.ts';
import { contentOf, create, library, memory, put } from './runtime.ts';
import { world } from './world.ts';

const [NOT_SYNCHRONIZED, NO_FLAVOUR, NOT_OWNER] = [-25130, -25133, -25135];

const onBoard =
  (act) =>
  (board, ...args) =>
    act(contentOf(board, 'pasteboard'), ...args) ?? 0;

library('ApplicationServices', {
  'OSStatus PasteboardCreate(CFStringRef, PasteboardRef *)': (name, out) => {
    if (contentOf(name, 'string') === 'com.apple.pasteboard.clipboard') put(out, 'void *', create('pasteboard', {}));
    return 0;
  },
  'OptionBits PasteboardSynchronize(PasteboardRef)': onBoard((board) => {
    board.isCurrent = true;
  }),
  'OSStatus PasteboardClear(PasteboardRef)': onBoard((board) => {
    [world.pasteboard, board.isOwner] = [[], true];
  }),
  'OSStatus PasteboardGetItemCount(PasteboardRef, ItemCount *)': onBoard(({ isCurrent }, out) =>
    isCurrent ? put(out, 'ItemCount', world.pasteboard.length) : NOT_SYNCHRONIZED,
  ),
  'OSStatus PasteboardGetItemIdentifier(PasteboardRef, CFIndex, PasteboardItemID *)': onBoard((_, index, out) =>
    put(out, 'ulong', 100 + index),
  ),
  'waits OSStatus PasteboardCopyItemFlavorData(PasteboardRef, PasteboardItemID, CFStringRef, CFDataRef *)': onBoard(
    (_, item, flavour, out) => {
      const text = world.pasteboard[Number(item) - 101][contentOf(flavour, 'string')];
      return text === undefined ? NO_FLAVOUR : put(out, 'void *', create('data', Buffer.from(text)));
    },
  ),
  'OSStatus PasteboardPutItemFlavor(PasteboardRef, PasteboardItemID, CFStringRef, CFDataRef, OptionBits)': onBoard(
    ({ isOwner }, _, flavour, data) => {
      if (!isOwner) return NOT_OWNER;
      world.pasteboard.push({ [contentOf(flavour, 'string')]: String(contentOf(data, 'data')) });
    },
  ),
});

const paths = () => ({
  ...Object.fromEntries(
    world.apps.map(({ pid, AXTitle }) => [pid, `/Applications/${AXTitle}.app/Contents/MacOS/${AXTitle}`]),
  ),
  ...world.processes,
});

library('/usr/lib/libSystem.B.dylib', {
  // The server's parent was started by the process 600.
  'int proc_pidinfo(int, int, uint64_t, void *, int)': (pid, flavour, _, info, size) => {
    if (flavour !== 13 || size < 64) return 0;
    memory(info, size).writeUInt32LE(pid === process.ppid ? 600 : 1, 4);
    return 64;
  },
  'int proc_pidpath(int, void *, uint32_t)': (pid, path, size) => memory(path, size).write(paths()[pid] ?? ''),
  'int proc_listallpids(void *, int)': (list, size) => {
    const pids = Int32Array.from(Object.keys(paths()));
    return Buffer.from(pids.buffer).copy(memory(list, size)) / 4;
  },
  'pid_t responsibility_get_pid_responsible_for_pid(pid_t)': (pid) => world.responsible?.[pid] ?? 400,
});

/** The line that `open` complains with, if any. */
function open(args) {
  const app = args.includes('-a') ? args[args.indexOf('-a') + 1] : undefined;
  if (app && !/(^|\/)(Notes|TextEdit)(\.app)?$/.test(app)) return `Unable to find application named '${app}'`;
  if (args[0].endsWith('.odd')) return `No application knows how to open ${args[0]}.`;
  world.opened.push(args);
  if (app?.includes('TextEdit')) world.processes[700] = '/System/Applications/TextEdit.app/Contents/MacOS/TextEdit';
}

async function screencapture(files) {
  for (const [index, file] of files.entries()) {
    const { bounds, scale } = world.displays[index];
    const [width, height] = [bounds.width * scale, bounds.height * scale];
    const pixels = new Uint32Array(width * height);
    paint(pixels, width, { x: 0, y: 0, width, height }, bounds);
    const rgba = Buffer.from(pixels.map((argb) => (argb << 8) | 0xff).buffer).swap32();
    await sharp(rgba, { raw: { width, height, channels: 4 } }).toFile(file);
  }
}

const PROFILE = `Graphics/Displays:
  GPU:
    Displays:
      Built-in:
        Main Display: Yes
      External:
        Online: Yes
`;

const { spawn } = childProcess;
Object.assign(childProcess, {
  spawn(program, args, options) {
    if (program !== '/usr/bin/open') return spawn(program, args, options);
    return spawn('/bin/sh', ['-c', 'echo "$1" >&2; [ -z "$1" ]', 'open', open(args) ?? ''], options);
  },
  exec: (command, done) => done(command.startsWith('system_profiler') ? null : new Error(command), PROFILE),
  execFile(program, args, done) {
    if (program !== 'screencapture') throw new Error(program);
    screencapture(args.slice(3)).then(() => done(), done);
  },
});
syncBuiltinESMExports();
