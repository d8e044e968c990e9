import * as z from 'zod';
import { DaError, quote } from '../base/errors.ts';
import { centerOf, type Point } from '../base/geometry.ts';
import { click } from '../desktop/input/gestures.ts';
import { movePointer } from '../desktop/input/interruption.ts';
import type { Layout } from '../desktop/layout.ts';
import type { Findings, Search } from '../desktop/reading/text-finder.ts';
import { resolveScope } from '../desktop/scope.ts';
import type { Element } from '../vision/elements.ts';
import { KINDS } from '../vision/kinds/classify.ts';
import { parseQuery } from '../vision/match/query.ts';
import type { Match } from '../vision/match/search.ts';
import { button, clickCount, gone, scope, shortText, wait } from './arguments.ts';
import { waitOnScreen } from './screen-wait.ts';
import { type Data, defineTool } from './tool.ts';

const MOST_ELEMENTS = 1000;
const MOST_MATCHES = 20;

const lang = z.string().max(100).optional().describe('Tesseract codes, e.g. deu or eng+jpn');

const search = z.strictObject({
  text: shortText,
  fuzzy: z.boolean().optional().describe('Allow small misspellings, never another number'),
  kind: z.enum(KINDS).optional(),
  near: shortText.optional().describe('Other text in the same row or close by'),
  ...scope,
  lang,
});

function searchOf({ text, fuzzy, near, kind, lang: language }: z.output<typeof search>): Search {
  return {
    query: parseQuery(text, fuzzy),
    near: near === undefined ? undefined : parseQuery(near, fuzzy),
    kind,
    lang: language,
  };
}

const rounded = (confidence: number): number => Math.round(confidence * 100) / 100;
const stateOf = ({ toggle }: Element): { checked?: boolean } => (toggle ? { checked: toggle.isChecked } : {});

function describeMatch(layout: Layout, { element, text, box, center }: Match): Data {
  const pixel = { x: Math.floor(center.x), y: Math.floor(center.y) };
  return {
    text,
    kind: element.kind,
    ...stateOf(element),
    bbox: layout.rectToShared(box),
    center: layout.toShared(pixel),
    confidence: rounded(element.confidence),
  };
}

function describeMatches(layout: Layout, matches: readonly Match[]): Data {
  const listed = matches.slice(0, MOST_MATCHES).map((match) => describeMatch(layout, match));
  const cut = matches.length > MOST_MATCHES && {
    note: `Cut to ${MOST_MATCHES} of ${matches.length} matches. Narrow with near, kind, window or region.`,
  };
  return { ...listed[0], matches: listed, ...cut };
}

/** One short line, for lists in which JSON's repeated keys would triple the tokens. */
function outline(layout: Layout, element: Element, text: string, point: Point): string {
  const { x, y } = layout.toShared(point);
  const state = element.toggle ? (element.toggle.isChecked ? ' checked' : ' unchecked') : '';
  return `${element.kind}${text && ` ${JSON.stringify(text)}`}${state} at ${x},${y}`;
}

function mustHaveMatch(findings: Findings): readonly Match[] {
  if (findings.matches.length > 0) return findings.matches;
  throw new DaError(
    'NOT_FOUND',
    findings.explain(),
    'Try one of those or fuzzy: true, scroll, or use da_wait_for_text if it is yet to appear.',
  );
}

function chooseMatch(layout: Layout, matches: readonly Match[], index: number | undefined): Match {
  const equals = matches.filter(({ rank }) => rank === matches[0].rank);
  if (index === undefined ? equals.length === 1 : index < matches.length) return matches[index ?? 0];
  const choices = (index === undefined ? equals : matches)
    .slice(0, MOST_MATCHES)
    .map(({ element, center }, at) => `${at}: ${outline(layout, element, element.text.slice(0, 80), center)}`)
    .join('; ');
  if (index !== undefined)
    throw new DaError('NOT_FOUND', `there is no match with index ${index}, only ${choices}`, 'Use one of those.');
  throw new DaError(
    'AMBIGUOUS',
    `${equals.length} places match equally well, so nothing was clicked: ${choices}`,
    'Choose with index or near.',
  );
}

export const ocr = defineTool({
  name: 'da_ocr',
  description:
    'Read all text, controls and icons on the screen, in reading order, with their places. Offline and fast.',
  effect: 'reads',
  schema: z.strictObject({ ...scope, lang }),
  async run(args, { desktop, text, signal }) {
    const where = await resolveScope(desktop, args);
    const { layout } = where;
    const { elements: all, note: leftOut } = await text.list(where, args.lang, signal);
    const listed = all.slice(0, MOST_ELEMENTS);
    const cut =
      all.length > listed.length && `Cut to ${MOST_ELEMENTS} of ${all.length} elements. Narrow with window or region.`;
    const note = [cut, leftOut].filter(Boolean).join(' ');
    const elements = listed.map((element) => ({
      kind: element.kind,
      text: element.text,
      ...stateOf(element),
      confidence: rounded(element.confidence),
      bbox: layout.rectToShared(element.box),
    }));
    const lines = listed.map((element, index) => {
      const { bbox, confidence } = elements[index];
      return `${outline(layout, element, element.text, centerOf(element.box))} ${bbox.width}x${bbox.height} ${confidence}`;
    });
    const heading = `${listed.length} elements (kind, text, centre, size, confidence). ${note}`.trim();
    return { data: { elements, ...(note && { note }) }, text: [heading, ...lines].join('\n') };
  },
});

export const findText = defineTool({
  name: 'da_find_text',
  description:
    'Locate text on the screen, or a control by its accessible name. Matches whole words, ignoring case and spacing; a whole label beats part of one. Best match first.',
  effect: 'reads',
  schema: search,
  check: (args) => void searchOf(args),
  seeks: () => true,
  async run(args, { desktop, text, signal }) {
    const wanted = searchOf(args);
    const where = await resolveScope(desktop, args);
    return { data: describeMatches(where.layout, mustHaveMatch(await text.find(where, wanted, signal))) };
  },
});

export const clickText = defineTool({
  name: 'da_click_text',
  description:
    'Find text as da_find_text does, and click it. If several places match equally well, it clicks none and lists them.',
  effect: 'acts',
  schema: search.extend({
    index: z.int().min(0).optional().describe('Which match, from 0'),
    button,
    count: clickCount,
  }),
  check: (args) => void searchOf(args),
  seeks: () => true,
  async run(args, { desktop, text, heldButtons, signal }) {
    heldButtons.requireFree(args.button);
    const wanted = searchOf(args);
    const [where, pointer] = await Promise.all([resolveScope(desktop, args), desktop.need('pointer')]);
    const { layout } = where;
    const match = chooseMatch(layout, mustHaveMatch(await text.find(where, wanted, signal)), args.index);
    const { toggle } = match.element;
    // Not every label toggles its box, but the box always does. A link within the label is still clicked itself.
    const isLabel = match.box.x - match.element.box.x < match.box.height;
    const target =
      toggle && toggle.box !== match.box && isLabel && args.button === 'left' && args.count === 1
        ? centerOf(toggle.box)
        : match.center;
    const pixel = { x: Math.floor(target.x), y: Math.floor(target.y) };
    signal.throwIfAborted();
    await movePointer(pointer, pixel);
    await click(pointer, args.button, args.count);
    const { checked, ...clicked } = describeMatch(layout, match);
    return { data: { ...clicked, ...layout.toShared(pixel), ...(toggle && { wasChecked: checked }) } };
  },
});

export const waitForText = defineTool({
  name: 'da_wait_for_text',
  description: 'Wait until text appears, or is gone. Returns as soon as it does, so use it in place of sleeping.',
  effect: 'reads',
  schema: search.extend({ gone, ...wait }),
  check: (args) => void searchOf(args),
  durationMs: ({ timeoutMs }) => timeoutMs,
  async run(args, context) {
    // A toolbar's "Open" icon must not end a wait for the word.
    const wanted = { ...searchOf(args), isShownOnly: args.kind === undefined };
    let explain = (): string => `${quote(args.text)} is still on screen`;
    const data = await waitOnScreen(
      context,
      args,
      async (where): Promise<Data | undefined> => {
        const findings = await context.text.find(where, wanted, context.signal);
        if (args.gone) return findings.matches.length === 0 ? { gone: true } : undefined;
        explain = findings.explain;
        return findings.matches.length > 0 ? describeMatches(where.layout, findings.matches) : undefined;
      },
      (error) => {
        explain = () => error.reason;
        return args.gone ? { gone: true } : undefined;
      },
    );
    if (data) return { data };
    throw new DaError(
      'TIMEOUT',
      `after ${args.timeoutMs} ms, ${explain()}`,
      'Look with da_screenshot, or wait longer.',
    );
  },
});
