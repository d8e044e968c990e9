import * as z from 'zod';
import { DaError } from '../base/errors.ts';
import { describeRect, intersection, moved, type Rect, type Size, sameRect } from '../base/geometry.ts';
import { isCaptureName } from '../desktop/captures.ts';
import { resolveScope, type Scope } from '../desktop/scope.ts';
import { waitOnScreen } from '../desktop/screen-wait.ts';
import { withShownFrame } from '../desktop/shown-frame.ts';
import { enlarged } from '../desktop/zoom.ts';
import { decodePicture, type Picture, shrink, sizeOfFile, toPicture } from '../vision/picture.ts';
import { countColour, cropPicture, differingShare } from '../vision/pixels.ts';
import { scope, wait } from './arguments.ts';
import { type Context, type Data, defineTool } from './tool.ts';

/** With the rest of the request, this stays under the 10 MiB that a message may have. */
const MAX_BASELINE = 9_000_000;
/** Covers the rounding of a 16-bit display. */
const DEFAULT_TOLERANCE = 8;
/** JPEG moves the pixels at an edge this far. */
const JPEG_TOLERANCE = 32;

const channel = z.int().min(0).max(255);

// One flat object, since clients do not all load a union.
const predicate = z.strictObject({
  kind: z.enum(['color', 'diff']),
  rgb: z.array(channel).length(3).optional().describe('color: [r, g, b]'),
  minCount: z.int().min(0).optional().describe('color: pixels needed'),
  baseline: z.string().min(1).max(MAX_BASELINE).optional().describe('diff: a capture name, or a base64 image'),
  threshold: z.number().min(0).max(1).optional().describe('diff: share that must differ'),
  tolerance: channel.optional().describe('Per channel, 8 by default'),
});

type Predicate = z.output<typeof predicate>;
type Check = (scope: Scope) => Promise<{ holds: boolean; data: Data; state: string }>;

const invalid = (cause: string, nextStep: string): DaError => new DaError('INVALID_ARGUMENT', cause, nextStep);
const describeSize = ({ width, height }: Size): string => `${width}x${height}`;

function colourCheck({ rgb, minCount = 1, tolerance = DEFAULT_TOLERANCE }: Predicate, context: Context): Check {
  if (!rgb) throw invalid('a color predicate needs rgb', 'Give it as [r, g, b].');
  return async ({ layout, area = layout.primary.area }) => {
    const count = await withShownFrame(context, layout, area, context.signal, (frame) =>
      countColour(frame, rgb, tolerance),
    );
    return { holds: count >= minCount, data: { count }, state: `${count} pixels have that colour, not ${minCount}` };
  };
}

type Baseline = (scope: Scope) => Promise<{ area: Rect; picture: Picture }>;

/** Without a scope, the capture's own area is compared. */
function capturedBaseline(name: string, { captures }: Context): Baseline {
  const picture = captures.picture(name);
  return async ({ layout, area: wanted }) => {
    const captured = captures.get(name, layout).area;
    const area = wanted ?? captured;
    const shared = intersection(area, captured);
    if (!shared || !sameRect(shared, area)) {
      throw invalid(
        `${name} shows only ${describeRect(layout.rectToShared(captured))}`,
        'Use a scope inside that, or none.',
      );
    }
    return {
      area,
      picture: sameRect(area, captured) ? picture : cropPicture(picture, moved(area, -captured.x, -captured.y)),
    };
  };
}

function givenBaseline(file: Buffer): Baseline {
  const corrupt = (): never => {
    throw invalid(
      'the baseline is neither a capture name nor a whole image in base64',
      "Use the name in a da_screenshot's caption.",
    );
  };
  let picture: Picture | undefined;
  return async ({ layout, area = layout.primary.area }) => {
    const size = describeSize(picture ?? (await sizeOfFile(file).catch(corrupt)));
    const fitting = new Set(
      [
        area,
        enlarged(layout.pictureSize(area, true)),
        layout.pictureSize(area, true),
        layout.pictureSize(area, false),
      ].map(describeSize),
    );
    if (!fitting.has(size))
      throw invalid(
        `the baseline is ${size}, but the scope is ${[...fitting].join(' or ')}`,
        'Use the scope in which it was taken.',
      );
    picture ??= await decodePicture(file).catch(corrupt);
    return { area, picture };
  };
}

function diffCheck({ baseline: source, threshold = 0, tolerance }: Predicate, context: Context): Check {
  if (!source) throw invalid('a diff predicate needs a baseline', "Use the name in a da_screenshot's caption.");
  const file = isCaptureName(source) ? undefined : Buffer.from(source.replace(/^data:[^,]*,/, ''), 'base64');
  const baseline = file ? givenBaseline(file) : capturedBaseline(source, context);
  const isJpeg = file?.[0] === 0xff;
  return async (where) => {
    const { area, picture } = await baseline(where);
    const now = await withShownFrame(context, where.layout, area, context.signal, toPicture);
    const comparable =
      describeSize(now) === describeSize(picture)
        ? now
        : await shrink(now, { width: picture.width, height: picture.height });
    const fraction = differingShare(comparable, picture, tolerance ?? (isJpeg ? JPEG_TOLERANCE : DEFAULT_TOLERANCE));
    const shown = Number(fraction.toPrecision(4));
    return {
      holds: fraction > 0 && fraction >= threshold,
      data: { fraction: shown },
      state: `a share of ${shown} of the pixels differs`,
    };
  };
}

export const verifyPixels = defineTool({
  name: 'da_verify_pixels',
  description: 'Wait until enough pixels have a colour, or differ from an earlier capture.',
  effect: 'reads',
  schema: z.strictObject({ predicate, ...scope, ...wait }),
  durationMs: ({ timeoutMs }) => timeoutMs,
  async run(args, context) {
    const check = (args.predicate.kind === 'color' ? colourCheck : diffCheck)(args.predicate, context);
    let lastState = '';
    const data = await waitOnScreen(context, args, async (watchOnly) => {
      // The scope is found anew each time, as a window may move.
      const where = await resolveScope(context.desktop, args);
      watchOnly(where.window ? undefined : where.area);
      const { holds, data: measured, state } = await check(where);
      lastState = state;
      return holds ? measured : undefined;
    });
    if (data) return { data };
    throw new DaError(
      'TIMEOUT',
      `after ${args.timeoutMs} ms, ${lastState}`,
      'Look with da_screenshot, or loosen the predicate.',
    );
  },
});
