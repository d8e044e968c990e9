import { extname } from 'node:path';
import * as z from 'zod';
import { DaError, quote } from '../base/errors.ts';
import { describeRect, sameRect } from '../base/geometry.ts';
import { hasBlanks } from '../base/regions.ts';
import { saveFile } from '../desktop/files.ts';
import { resolveScope } from '../desktop/scope.ts';
import { withShownFrame } from '../desktop/shown-frame.ts';
import { Stack } from '../desktop/windows/stack.ts';
import { enlarged } from '../desktop/zoom.ts';
import { encode, encodeWithinBudget, IMAGE_FORMATS, type ImageFormat } from '../vision/encoding.ts';
import { toPicture } from '../vision/picture.ts';
import { path, scope } from './arguments.ts';
import { type Context, defineTool } from './tool.ts';

/** Clients drop the connection at 10 MiB, and base64 adds a third. */
const MAX_IMAGE_BYTES = 7 * 2 ** 20;
const FORMAT_BY_EXTENSION: Partial<Record<string, ImageFormat>> = { '.png': 'png', '.jpg': 'jpeg', '.jpeg': 'jpeg' };

function formatOfFile(savePath: string, { settings, call }: Context): ImageFormat {
  if (settings.readOnly)
    throw new DaError(
      'DISABLED',
      'the user made this server read-only, so it saves no file',
      'Call again without savePath.',
    );
  // Without file roots, MCP clients are told that this tool only reads, and may run it without asking.
  if (call.isFromMcp && settings.fileRoots.length === 0)
    throw new DaError(
      'DISABLED',
      'the user has given this server no folder to save files in',
      'Call again without savePath, or ask the user to start the server with --file-roots.',
    );
  const format = FORMAT_BY_EXTENSION[extname(savePath).toLowerCase()];
  if (format) return format;
  throw new DaError(
    'INVALID_ARGUMENT',
    `${quote(savePath)} has no image extension`,
    'End savePath with .png, .jpg or .jpeg.',
  );
}

export const screenshot = defineTool({
  name: 'da_screenshot',
  description:
    'See the primary display, whose pixels are the coordinates of all tools. ' +
    'A region or window is a zoom: to click in it, pass its name as "image". da_snapshot is cheaper for text and controls.',
  effect: 'reads',
  writingArguments: ['savePath', 'overwrite'],
  schema: z.strictObject({
    ...scope,
    thumbnail: z.boolean().optional().describe('Half the size, for a quarter of the tokens'),
    format: z.enum(IMAGE_FORMATS).optional(),
    quality: z.int().min(1).max(100).optional().describe('For JPEG'),
    savePath: path.optional().describe('Also save it at full resolution (.png, .jpg)'),
    overwrite: z.boolean().optional(),
  }),
  async run({ thumbnail, format, quality, savePath, overwrite = false, ...where }, context) {
    const { desktop, captures, settings } = context;
    const fileFormat = savePath === undefined ? undefined : formatOfFile(savePath, context);
    const { layout, window, area = layout.primary.area } = await resolveScope(desktop, where);
    const picture = await withShownFrame(context, layout, area, context.signal, (frame) => {
      if (hasBlanks(frame)) context.call.notes.push('Flat grey hides what is off limits or secret.');
      return toPicture(frame);
    });
    const isDefault = sameRect(area, layout.primary.area);
    const natural = layout.pictureSize(area, !isDefault && where.displayId === undefined);
    const full = where.region && !isDefault ? enlarged(natural) : natural;
    const size = thumbnail ? { width: Math.ceil(full.width / 2), height: Math.ceil(full.height / 2) } : full;

    const chosen = format ?? (quality === undefined ? undefined : 'jpeg');
    const image = await (chosen ? encode(picture, size, chosen, quality) : encodeWithinBudget(picture, size));
    if (image.data.length > MAX_IMAGE_BYTES) {
      throw new DaError(
        'INPUT_TOO_LARGE',
        'the image is larger than a client can take',
        'Leave out format, or capture a region; savePath still gets full resolution.',
      );
    }
    const file = fileFormat && (await encode(picture, area, fileFormat, quality));
    const saved = savePath && file && (await saveFile(savePath, file.data, settings.fileRoots, overwrite));

    const name = captures.add({ area, size, layout, window }, picture);
    const isInSharedPixels = isDefault && !thumbnail;
    if (isInSharedPixels) context.client.hasCurrentPicture = true;
    const shows = isInSharedPixels
      ? 'the primary display. Its pixels are the shared coordinates.'
      : `${window ? `${quote(window.title)}, ` : ''}${describeRect(layout.rectToShared(area))}. To point at its pixels, pass image: "${name}".`;
    const cover = window && (await Stack.of(desktop)).coverNote(window);
    const notes = `${cover ? ` ${cover}` : ''}${saved ? ` Saved to ${saved}.` : ''}`;
    return { images: [image], text: `Capture ${name} (${size.width}x${size.height}) shows ${shows}${notes}` };
  },
});

export const listDisplays = defineTool({
  name: 'da_list_displays',
  description: 'List the displays in shared coordinates. "scale" is the physical pixels in one unit.',
  effect: 'reads',
  schema: z.strictObject({}),
  async run(_, { desktop }) {
    const layout = await desktop.layout();
    const displays = layout.displays.map((display, id) => ({
      id,
      name: display.name,
      primary: display === layout.primary,
      bounds: layout.rectToShared(display.area),
      pixels: { width: display.area.width, height: display.area.height },
      scaleFactor: display.scaleFactor,
      rotation: display.rotation,
    }));
    return {
      data: {
        platform: process.platform,
        scale: layout.scale,
        virtualScreen: layout.rectToShared(layout.whole),
        displays,
      },
    };
  },
});
