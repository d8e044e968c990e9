import { open, readdir, readFile as readWhole, stat } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { DaError, quote } from '../base/errors.ts';
import type { Settings } from '../base/settings.ts';
import { saveFile, withAllowedPath } from '../desktop/files.ts';
import { fitScale } from '../desktop/layout.ts';
import { encodeWithinBudget } from '../vision/encoding.ts';
import { decodePicture } from '../vision/picture.ts';
import { path } from './arguments.ts';
import { defineTool, type ToolResult } from './tool.ts';

const IMAGE_FILE = /\.(png|jpe?g|gif|webp|tiff?|avif)$/i;
const LARGEST_IMAGE_BYTES = 100 * 2 ** 20;
const LONGEST_CONTENT = 5_000_000;
const PAGE_BYTES = 50_000;
const PAGE_ENTRIES = 200;

const isOffered = ({ fileRoots }: Settings): boolean => fileRoots.length > 0;
const offset = z.int().min(0).default(0);

async function readImage(file: string, size: number): Promise<ToolResult> {
  if (size > LARGEST_IMAGE_BYTES)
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

async function readPage(file: string, size: number, start: number, length: number): Promise<ToolResult> {
  const handle = await open(file);
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, start).finally(() => handle.close());
  let page: string;
  try {
    // As a stream, it holds back a character that the end of the page cuts.
    page = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(buffer.subarray(0, bytesRead), {
      stream: start + bytesRead < size,
    });
  } catch {
    throw new DaError(
      'UNSUPPORTED',
      `${quote(file)} is not UTF-8 text from byte ${start} on`,
      'Start at 0 or at a nextOffset, or open it in a program.',
    );
  }
  const end = start + Buffer.byteLength(page);
  return {
    data: {
      path: file,
      size,
      text: start === 0 ? page.replace(/^\ufeff/, '') : page,
      ...(end < size && { nextOffset: end }),
    },
  };
}

export const readFile = defineTool({
  name: 'da_read_file',
  description:
    'Read a text file a page at a time, or see an image file. If the result has nextOffset, pass it as offset for the rest.',
  effect: 'reads',
  isOffered,
  schema: z.strictObject({
    path,
    offset: offset.describe('In bytes'),
    length: z
      .int()
      .min(4)
      .max(4 * PAGE_BYTES)
      .default(PAGE_BYTES),
  }),
  run: (args, { settings }) =>
    withAllowedPath(args.path, settings.fileRoots, async (file) => {
      const info = await stat(file);
      if (!info.isFile())
        throw new DaError(
          'INVALID_ARGUMENT',
          `${quote(args.path)} is not a plain file`,
          'For a folder, use da_list_directory.',
        );
      return IMAGE_FILE.test(file) ? readImage(file, info.size) : readPage(file, info.size, args.offset, args.length);
    }),
});

export const writeFile = defineTool({
  name: 'da_write_file',
  description:
    'Write a text file, whole or not at all, making its folders. An existing file is replaced only with overwrite.',
  effect: 'writes',
  isOffered,
  schema: z.strictObject({ path, content: z.string().max(LONGEST_CONTENT), overwrite: z.boolean().default(false) }),
  async run(args, { settings }) {
    const data = Buffer.from(args.content);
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
