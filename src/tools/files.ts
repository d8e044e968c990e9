import { readdir, readFile as readWhole, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { DaError, quote } from '../base/errors.ts';
import type { Settings } from '../base/settings.ts';
import { refuseSecretBytes, saveFile, withAllowedPath } from '../desktop/files.ts';
import { fitScale } from '../desktop/layout.ts';
import { encodeWithinBudget } from '../vision/encoding.ts';
import { decodePicture } from '../vision/picture.ts';
import { path } from './arguments.ts';
import { MAX_PAGE_BYTES } from './paging.ts';
import { readPage, withSecretsKept } from './text-files.ts';
import { type Context, defineTool, type ToolResult } from './tool.ts';

const IMAGE_FILE = /\.(png|jpe?g|gif|webp|tiff?|avif)$/i;
const MAX_IMAGE_BYTES = 100 * 2 ** 20;
const MAX_CONTENT_LENGTH = 5_000_000;
const MAX_BINARY_BYTES = 2 ** 20;
/** A longer result would be cut on its way to a model. */
const MAX_BINARY_BYTES_FOR_MCP = (MAX_PAGE_BYTES * 3) / 4;
/** The limit of `length`. A page is never longer than clients pass on whole, so more than that has no effect. */
const MAX_ASKED_BYTES = 200_000;
const PAGE_ENTRIES = 200;

const isOffered = ({ fileRoots }: Settings): boolean => fileRoots.length > 0;
const offset = z.int().min(0).default(0);
const encoding = z.enum(['utf8', 'base64']).default('utf8').describe('base64: a whole small file');

async function readImage(file: string, size: number): Promise<ToolResult> {
  if (size > MAX_IMAGE_BYTES)
    throw new DaError(
      'INPUT_TOO_LARGE',
      `the image takes ${size} bytes`,
      'Open it in a program, and take a screenshot.',
    );
  const picture = await decodePicture(await readWhole(file)).catch(() => {
    throw new DaError('INVALID_ARGUMENT', `${quote(file)} is not a whole image`, 'Check the file.');
  });
  const [width, height] = [picture.width, picture.height].map((side) =>
    Math.max(1, Math.round(side / fitScale(picture))),
  );
  return {
    images: [await encodeWithinBudget(picture, { width, height })],
    text: `${file}, ${picture.width}x${picture.height}, shown at ${width}x${height}.`,
  };
}

function checkBinarySize(size: number, limit: number): void {
  if (size <= limit) return;
  throw new DaError(
    'INPUT_TOO_LARGE',
    `the file takes ${size} bytes, and base64 carries up to ${limit}`,
    'Copy it with a program, or through /files/ of a server on HTTP.',
  );
}

async function readBinary(file: string, size: number, start: number, { call, secrets }: Context): Promise<ToolResult> {
  if (start > 0) throw new DaError('INVALID_ARGUMENT', 'base64 gives a file whole', 'Leave offset out.');
  checkBinarySize(size, (call.parent ?? call).isFromMcp ? MAX_BINARY_BYTES_FOR_MCP : MAX_BINARY_BYTES);
  const bytes = await readWhole(file);
  const base64 = bytes.toString('base64');
  refuseSecretBytes(file, bytes, secrets);
  // The base64 itself may spell a short secret by chance, and masking it would damage the file.
  refuseSecretBytes(file, Buffer.from(base64), secrets);
  return { data: { path: file, size: bytes.length, base64 } };
}

/** Node's decoder skips what is not base64, and would write a damaged file without a word. */
function decodeBinary(content: string): Buffer {
  const base64 = content.replace(/\s+/g, '');
  const bytes = Buffer.from(base64, 'base64');
  if (bytes.toString('base64') !== base64)
    throw new DaError(
      'INVALID_ARGUMENT',
      'content is not whole base64, so nothing was written',
      'Give all of it, with its padding and with no "data:" prefix.',
    );
  checkBinarySize(bytes.length, MAX_BINARY_BYTES);
  return bytes;
}

export const readFile = defineTool({
  name: 'da_read_file',
  description: 'Read a text file a page at a time, or see an image. Pass nextOffset as offset for the rest.',
  effect: 'reads',
  isOffered,
  schema: z.strictObject({
    path,
    offset: offset.describe('In bytes'),
    length: z.int().min(4).max(MAX_ASKED_BYTES).default(MAX_PAGE_BYTES),
    encoding,
  }),
  run: (args, context) =>
    withAllowedPath(args.path, context.settings.fileRoots, async (file) => {
      const info = await stat(file);
      if (!info.isFile())
        throw new DaError(
          'INVALID_ARGUMENT',
          `${quote(args.path)} is not a plain file`,
          'For a folder, use da_list_directory.',
        );
      if (args.encoding === 'base64') return readBinary(file, info.size, args.offset, context);
      if (IMAGE_FILE.test(file)) return readImage(file, info.size);
      return { data: { path: file, size: info.size, ...(await readPage(file, info.size, args, context.secrets)) } };
    }),
});

export const writeFile = defineTool({
  name: 'da_write_file',
  description: 'Write a file, whole or not at all, making its folders.',
  effect: 'writes',
  isOffered,
  schema: z.strictObject({
    path,
    content: z.string().max(MAX_CONTENT_LENGTH),
    encoding,
    overwrite: z.boolean().default(false),
  }),
  async run(args, { settings, secrets }) {
    const data =
      args.encoding === 'base64'
        ? decodeBinary(args.content)
        : Buffer.from(
            await withAllowedPath(args.path, settings.fileRoots, (file) =>
              withSecretsKept(args.content, file, secrets),
            ),
          );
    return { data: { path: await saveFile(args.path, data, settings.fileRoots, args.overwrite), size: data.length } };
  },
});

export const listDirectory = defineTool({
  name: 'da_list_directory',
  description: 'List a folder. Without a path, list the folders that the file tools may use.',
  effect: 'reads',
  isOffered,
  schema: z.strictObject({ path: path.optional(), offset }),
  async run(args, { settings }) {
    if (args.path === undefined)
      return { data: { entries: settings.fileRoots.map((name) => ({ name, type: 'directory' })) } };
    return withAllowedPath(args.path, settings.fileRoots, async (folder) => {
      const all = (await readdir(folder, { withFileTypes: true })).sort((a, b) => (a.name < b.name ? -1 : 1));
      const end = args.offset + PAGE_ENTRIES;
      const entries = all.slice(args.offset, end).map(async (entry) => {
        if (!entry.isFile())
          return {
            name: entry.name,
            type: entry.isDirectory() ? 'directory' : entry.isSymbolicLink() ? 'link' : 'other',
          };
        return {
          name: entry.name,
          type: 'file',
          size: (await stat(join(folder, entry.name)).catch(() => undefined))?.size,
        };
      });
      return {
        data: { path: folder, entries: await Promise.all(entries), ...(end < all.length && { nextOffset: end }) },
      };
    });
  },
});
