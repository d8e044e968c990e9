import * as z from 'zod';
import { pause } from '../base/async.ts';
import { DaError, hasCode } from '../base/errors.ts';
import { centerOf } from '../base/geometry.ts';
import { ElementHandle } from '../desktop/actions/handle.ts';
import { swappedRowNote } from '../desktop/actions/swapped-rows.ts';
import { type Element, has, MAX_SHOWN_LENGTH, type OcrElement } from '../desktop/elements/element.ts';
import { pixelAt } from '../desktop/elements/from-pixels.ts';
import { click, moveAnd, separateClicks } from '../desktop/input/gestures.ts';
import type { Layout } from '../desktop/layout.ts';
import { boxOf, coarseKindOf, type Match } from '../desktop/resolve/matching.ts';
import type { Purpose } from '../desktop/resolve/ranking.ts';
import { Search } from '../desktop/resolve/search.ts';
import { findText as findOnScreen, whyNotGone } from '../desktop/resolve/text-search.ts';
import { resolveScope } from '../desktop/scope.ts';
import { waitOnScreen } from '../desktop/screen-wait.ts';
import { TIMES } from '../desktop/timing.ts';
import { parseQuery } from '../vision/match/query.ts';
import { button, choosing, clickCount, gone, narrowing, scope, shortText, wait } from './arguments.ts';
import { anchorOf, searchTimeOf } from './targets.ts';
import { type Context, type Data, defineTool } from './tool.ts';

const MAX_ELEMENTS = 1000;
const MAX_MATCHES = 20;

const lang = z.string().min(1).max(100).optional();

const search = z.strictObject({ text: shortText, fuzzy: z.boolean().optional(), ...narrowing, ...scope, lang });

type SearchArguments = z.output<typeof search>;

const searchOf = ({ text, ...rest }: SearchArguments, purpose: Purpose): Search =>
  new Search({ ...rest, name: text }, purpose);

/** Refuses a text in which OCR could find nothing. */
const checkText = ({ text }: SearchArguments): void => void parseQuery(text);

const rounded = (confidence: number): number => Math.round(confidence * 100) / 100;
const isToggle = ({ kind }: Element): boolean => kind === 'checkbox' || kind === 'radio';

function describeMatch(layout: Layout, match: Match): Data {
  const { element, extent, text, shown, anchor } = match;
  const whole = element.name || element.value || '';
  return {
    text,
    ...((extent === 'words' || extent === 'joined') && { partOf: whole.slice(0, MAX_SHOWN_LENGTH) }),
    kind: coarseKindOf(element),
    ...(isToggle(element) && { checked: has(element, 'checked') }),
    ...(anchor && { near: anchor.element.name || anchor.text }),
    bbox: layout.rectToShared(boxOf(match)),
    center: layout.toShared(shown?.point ?? element.point),
    confidence: element.control || !shown ? 1 : rounded(shown.confidence),
  };
}

function describeMatches(layout: Layout, matches: readonly Match[]): Data {
  const listed = matches.slice(0, MAX_MATCHES).map((match) => describeMatch(layout, match));
  const cut = matches.length > MAX_MATCHES && {
    note: `Cut to ${MAX_MATCHES} of ${matches.length} matches. Narrow with near, kind, window or region.`,
  };
  return { ...listed[0], matches: listed, ...cut };
}

/** One short line, for lists in which JSON's repeated keys would triple the tokens. */
function lineOf(layout: Layout, { kind, text, toggle, box, confidence }: OcrElement): string {
  const { x, y } = layout.toShared(centerOf(box));
  const { width, height } = layout.rectToShared(box);
  const state = toggle ? (toggle.isChecked ? ' checked' : ' unchecked') : '';
  return `${kind}${text && ` ${JSON.stringify(text)}`}${state} at ${x},${y} ${width}x${height} ${rounded(confidence)}`;
}

export const ocr = defineTool({
  name: 'da_ocr',
  description:
    'Read all text, controls and icons from the pixels, with their places. lang: Tesseract codes, such as deu.',
  effect: 'reads',
  schema: z.strictObject({ ...scope, lang }),
  async run(args, { desktop, text, signal }) {
    const where = await resolveScope(desktop, args);
    const { layout } = where;
    const { elements: all, note: leftOut } = await text.read(where, { lang: args.lang, signal });
    const listed = all.slice(0, MAX_ELEMENTS);
    const cut =
      all.length > listed.length && `Cut to ${MAX_ELEMENTS} of ${all.length} elements. Narrow with window or region.`;
    const note = [cut, leftOut].filter(Boolean).join(' ');
    const elements = listed.map(({ kind, text: words, toggle, confidence, box }) => ({
      kind,
      text: words,
      ...(toggle && { checked: toggle.isChecked }),
      confidence: rounded(confidence),
      bbox: layout.rectToShared(box),
    }));
    const heading = `${listed.length} elements (kind, text, centre, size, confidence). ${note}`.trim();
    const lines = listed.map((element) => lineOf(layout, element));
    return { data: { elements, ...(note && { note }) }, text: [heading, ...lines].join('\n') };
  },
});

export const findText = defineTool({
  name: 'da_find_text',
  description: 'Locate whole words on the screen, or a control by its name. Best match first. "fuzzy" allows slips.',
  effect: 'reads',
  schema: search.extend({ timeoutMs: choosing.timeoutMs }),
  check: checkText,
  durationMs: searchTimeOf,
  async run(args, context) {
    // As a step, it follows an action whose effect may still be on its way.
    const timeoutMs = args.timeoutMs ?? (context.call.parent ? TIMES.target : 0);
    const { data, miss } = await waitForMatches(context, args, { timeoutMs }, false);
    if (data) return { data };
    throw new DaError(
      'NOT_FOUND',
      miss,
      'Try one of those or fuzzy: true, or scroll. If it is yet to appear, use da_wait_for_text.',
    );
  },
});

async function waitForMatches(
  context: Context,
  args: SearchArguments,
  times: { timeoutMs: number; intervalMs?: number },
  isWaiting: boolean,
): Promise<{ data?: Data; miss: string }> {
  const wanted = searchOf(args, 'look');
  let explain = (): string => '';
  const data = await waitOnScreen(context, times, async (watchOnly) => {
    try {
      const { matches, look, explain: why } = await findOnScreen(context, wanted, { ...args, isWaiting });
      // A window may move, so only a fixed area narrows what wakes the wait.
      watchOnly(look.view.window ? undefined : look.view.area);
      explain = why;
      return matches.length > 0 ? describeMatches(look.view.layout, matches) : undefined;
    } catch (error) {
      if (!hasCode(error, 'NOT_FOUND') || (times.timeoutMs === 0 && !isWaiting)) throw error;
      explain = () => error.reason;
      return undefined;
    }
  });
  return { data, miss: data ? '' : explain() };
}

export const clickText = defineTool({
  name: 'da_click_text',
  description: 'Wait for a whole label on any display, and click it. If several match equally well, it lists them.',
  effect: 'acts',
  schema: search.extend({ ...choosing, button, count: clickCount }),
  check: checkText,
  durationMs: searchTimeOf,
  async run(args, context) {
    const { desktop, heldButtons, client, signal } = context;
    heldButtons.requireFree(args.button);
    await separateClicks(desktop, args.count, signal);
    const [layout, pointer] = await Promise.all([desktop.layout(), desktop.need('pointer')]);
    const handle = await ElementHandle.ofName(context, searchOf(args, 'press'), { ...args, byDefault: 'everything' });
    const onElement = await handle.point();
    const { element, match } = handle;
    // A click in the middle of a slider would move it.
    const point = element.kind === 'slider' && element.labelBox ? pixelAt(centerOf(element.labelBox)) : onElement;
    handle.announce(point);
    await moveAnd(pointer, point, signal, () => click(pointer, args.button, args.count));
    client.focus.follow(desktop, 'used');
    const wasChecked = has(element, 'checked');
    const isToggled = isToggle(element) && args.button === 'left' && args.count === 1;
    const hasFlipped = (now: Element): boolean => has(now, 'checked') === (element.kind === 'radio' || !wasChecked);
    const verdict = isToggled && (await handle.becomes(hasFlipped));
    if (isToggled && verdict === false) throw handle.didNot('change');
    const note = isToggled ? undefined : await swappedRowNote(handle, point);
    const { checked: _, ...hit } = match ? describeMatch(layout, match) : ({} as Data);
    const state = {
      ...(isToggle(element) && { wasChecked }),
      ...(verdict === true && { checked: has(handle.element, 'checked') }),
    };
    const outcome = { confirmed: verdict === true, ...(note && { note }) };
    return { data: { ...hit, ...anchorOf(handle), ...layout.toShared(point), ...state, ...outcome } };
  },
});

export const waitForText = defineTool({
  name: 'da_wait_for_text',
  description: 'Wait until text appears, or is gone.',
  effect: 'reads',
  schema: search.extend({ gone, ...wait }),
  check: checkText,
  durationMs: ({ timeoutMs }) => timeoutMs,
  async run(args, context) {
    const { data, miss } = args.gone
      ? await waitUntilGone(context, args)
      : await waitForMatches(context, args, args, true);
    if (data) return { data };
    throw new DaError('TIMEOUT', `after ${args.timeoutMs} ms, ${miss}`, 'Look with da_snapshot, or wait longer.');
  },
});

async function waitUntilGone(
  context: Context,
  args: SearchArguments & { timeoutMs: number; intervalMs?: number },
): Promise<{ data?: Data; miss: string }> {
  const wanted = searchOf(args, 'look');
  const look = async (): Promise<string> => (await whyNotGone(context, wanted, { ...args, isWaiting: true })) ?? '';
  let miss = '';
  const data = await waitOnScreen(context, args, async () => {
    const wasThere = miss !== '';
    miss = await look();
    // A program that draws a text anew may first clear its place.
    if (miss === '' && wasThere) miss = await pause(TIMES.redraw, context.signal).then(look);
    return miss === '' ? { gone: true } : undefined;
  });
  return { data, miss };
}
