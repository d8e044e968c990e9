// The pixels that may leave the server. Trees and OCR give placeholders for secrets, which tells where to blank.
import { copyArea, copyOf, type Frame } from '../base/frame.ts';
import { centerOf, contains, grown, intersection, type Rect, union } from '../base/geometry.ts';
import { blank, subtract } from '../base/regions.ts';
import type { Secrets } from '../base/secrets.ts';
import type { Element } from '../vision/elements.ts';
import type { Control } from './accessibility.ts';
import type { Desktop } from './desktop.ts';
import type { WindowInfo } from './engine.ts';
import type { Layout } from './layout.ts';
import type { TextReader } from './text-reader.ts';

/** The edges of letters reach a little beyond the boxes that OCR gives. */
const TEXT_MARGIN = 3;
/** Text that OCR is this sure of is what the field really holds. */
const MIN_SURE_CONFIDENCE = 0.75;
/** A control up to this many times as high as a word in it has one line. */
const MAX_LINE_HEIGHTS = 4;

interface Sources {
  readonly desktop: Desktop;
  readonly text: TextReader;
  readonly secrets: Secrets;
}

interface WindowInView {
  readonly window: WindowInfo;
  readonly covers: readonly Rect[];
  readonly controls: readonly Control[];
}

const hasSecret = (secrets: Secrets, text = ''): boolean => secrets.placeholdersIn(text).length > 0;

async function windowsInView(desktop: Desktop, area: Rect): Promise<WindowInView[]> {
  const { windows, accessibility } = await desktop.engine();
  const visible = ((await windows?.list()) ?? []).filter((window) => window.isVisible && !window.isUnplaced);
  const views = visible.map(async (window, depth) => {
    const covers = visible.slice(0, depth).flatMap((above) => (above.isClickThrough ? [] : above.area));
    const shows = subtract(window.area, covers).some((part) => intersection(part, area));
    if (!shows) return [];
    return { window, covers, controls: (await accessibility?.read?.(window))?.controls ?? [] };
  });
  return (await Promise.all(views)).flat();
}

/** A field of one line is blanked whole, as OCR may have missed a part of what it holds. */
function wordsWithSecrets({ text, readings: [words = []], box: line, field }: Element, secrets: Secrets): Rect[] {
  if (!hasSecret(secrets, text)) return [];
  if (field && field.type !== 'multiline') return [line];
  return words.flatMap(({ text: word, box }) =>
    hasSecret(secrets, word) ? grown({ ...box, y: line.y, height: line.height }, TEXT_MARGIN) : [],
  );
}

/** A page or an editor is not blanked whole where OCR has found the secret's words in it. */
function controlsWithSecrets({ controls }: WindowInView, words: readonly Rect[], secrets: Secrets): Rect[] {
  return controls.flatMap(({ name, value, shown, role }) => {
    const isContainer = role === 'group' || role === 'dialog';
    if (!shown || isContainer || !(hasSecret(secrets, name) || hasSecret(secrets, value))) return [];
    const word = words.find((box) => contains(shown, centerOf(box)));
    return word && shown.height > MAX_LINE_HEIGHTS * word.height ? [] : shown;
  });
}

/** A field that took a secret stays blank until its window's tree, or else OCR, shows that it holds something else. */
function typedFields({ window, controls }: WindowInView, elements: readonly Element[], secrets: Secrets): Rect[] {
  return secrets.typedFieldsIn(window).flatMap(({ box: field, window: { title } }) => {
    const control = controls.findLast(({ shown }) => shown && contains(shown, centerOf(field)));
    const isToldByTree =
      control && control.role !== 'canvas' && (control.role !== 'input' || control.value !== undefined);
    const texts = elements.filter((element) => element.text !== '' && intersection(element.box, field));
    const isOtherText = ({ text, confidence }: Element): boolean =>
      confidence >= MIN_SURE_CONFIDENCE &&
      !hasSecret(secrets, text) &&
      !secrets.all.some(({ value }) => value.includes(text));
    // Where OCR finds no text at all, only a new title says that the field has gone.
    const hasGone = texts.length > 0 ? texts.every(isOtherText) : window.title !== title;
    return isToldByTree || hasGone ? [] : field;
  });
}

/** As `Desktop.withFrame`, with the secrets blanked. Every picture for a client, a file or a trace comes from here. */
export async function withShownFrame<T>(
  { desktop, text, secrets }: Sources,
  layout: Layout,
  area: Rect,
  signal: AbortSignal,
  use: (frame: Frame) => T | Promise<T>,
): Promise<T> {
  if (secrets.isEmpty) return desktop.withFrame(layout, area, use);
  // A small region could show too little of a secret for it to be known, so whole displays are read.
  const displays = layout.displays.map((display) => display.area).filter((display) => intersection(display, area));
  const whole = await desktop.withFrame(layout, union([area, ...displays]), copyOf);
  const [elements, windows] = await Promise.all([text.readFrame(whole, signal), windowsInView(desktop, area)]);
  const words = elements.flatMap((element) => wordsWithSecrets(element, secrets));
  const inWindows = windows.flatMap((view) => {
    const { title, area: place, titleBarHeight = 0 } = view.window;
    const titleBar = hasSecret(secrets, title) ? [{ ...place, height: titleBarHeight }] : [];
    const boxes = [...titleBar, ...controlsWithSecrets(view, words, secrets), ...typedFields(view, elements, secrets)];
    return boxes.flatMap((box) => subtract(box, view.covers));
  });
  const frame = { area, pixels: new Uint32Array(area.width * area.height) };
  copyArea(whole, frame, area);
  blank(frame, [...words, ...inWindows]);
  return use(frame);
}
