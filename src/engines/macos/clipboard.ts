import { Serial } from '../../base/async.ts';
import { DaError } from '../../base/errors.ts';
import type { Clipboard } from '../../desktop/engine.ts';
import { Mac } from './constants.ts';
import type { Frameworks, Ref } from './frameworks.ts';
import { Pool } from './objects.ts';

const CLIPBOARD = 'com.apple.pasteboard.clipboard';
const TEXT = 'public.utf8-plain-text';
/** Password managers add this type to what they copy. */
const CONCEALED = 'org.nspasteboard.ConcealedType';
/** Any number serves as the name of an item. */
const ITEM = 1n;

function check(status: number): void {
  if (status !== 0) throw new DaError('BUSY', `the clipboard refused (error ${status})`, 'Try again.');
}

/** What each item holds in this type, as text. */
async function itemsAs(pool: Pool, board: Ref, type: string): Promise<string[]> {
  const { api } = pool;
  const count = new BigUint64Array(1);
  const item = new BigUint64Array(1);
  const copied = new BigUint64Array(1);
  api.PasteboardSynchronize(board);
  check(api.PasteboardGetItemCount(board, count));
  const texts: string[] = [];
  for (let index = 1; index <= count[0]; index++) {
    check(api.PasteboardGetItemIdentifier(board, index, item));
    // The program that copied may only now be asked for its text.
    const status = await api.PasteboardCopyItemFlavorData.offThread(board, item[0], pool.string(type), copied);
    if (status === Mac.badPasteboardFlavorErr) continue;
    check(status);
    const data = pool.own(copied[0]);
    const bytes = Buffer.alloc(api.CFDataGetLength(data));
    api.CFDataGetBytes(data, { location: 0, length: bytes.length }, bytes);
    texts.push(bytes.toString());
  }
  return texts;
}

async function write(pool: Pool, board: Ref, text: string): Promise<void> {
  const { api } = pool;
  const bytes = Buffer.from(text);
  const data = pool.own(api.CFDataCreate(null, bytes, bytes.length));
  check(api.PasteboardClear(board));
  api.PasteboardSynchronize(board);
  check(api.PasteboardPutItemFlavor(board, ITEM, pool.string(TEXT), data, 0));
}

export function createClipboard(api: Frameworks): Clipboard {
  // The Pasteboard Manager takes one call at a time.
  const calls = new Serial();
  const withBoard = <T>(use: (pool: Pool, board: Ref) => Promise<T>): Promise<T> =>
    calls.run(() =>
      Pool.during(api, (pool) => {
        const board = new BigUint64Array(1);
        check(api.PasteboardCreate(pool.string(CLIPBOARD), board));
        return use(pool, pool.own(board[0]));
      }),
    );
  const contents = (type: string): Promise<string[]> => withBoard((pool, board) => itemsAs(pool, board, type));
  return {
    read: () => contents(TEXT).then((texts) => (texts.length > 0 ? texts.join('\n') : undefined)),
    isSecret: async () => (await contents(CONCEALED)).length > 0,
    write: (text) => withBoard((pool, board) => write(pool, board, text)),
  };
}
