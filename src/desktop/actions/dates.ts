// A browser's date or time field takes no text as a whole. Each of its parts is a small field of its own.
import { DaError, quote } from '../../base/errors.ts';
import { contains } from '../../base/geometry.ts';
import type { Element } from '../elements/element.ts';
import { surveyTrees } from '../elements/survey.ts';
import { typeableCharacters, typeCharacters } from '../input/typing.ts';
import { referenceTo } from '../resolve/reference.ts';
import { resolveView } from '../view.ts';
import { requireCaughtUp } from '../windows/responding.ts';
import { focus } from './controls.ts';
import { ElementHandle } from './handle.ts';
import { confirm, type Outcome } from './outcome.ts';
import { listOf } from './popups.ts';

const ISO_DATE = /^(?<Year>\d{4})-(?<Month>\d\d)-(?<Day>\d\d)$/;

const piecesOf = (text: string): string[] => text.match(/\d+|\p{L}+/gu) ?? [];
const gistOf = (pieces: readonly string[]): string =>
  pieces.map((piece) => piece.replace(/^0+(?=\d)/, '').toLowerCase()).join(' ');

/** What to type into each part, if the value fits. An ISO date is put in order by the English names of the parts. */
function piecesFor(parts: readonly Element[], value: string): string[] | undefined {
  const date = ISO_DATE.exec(value.trim())?.groups;
  const pieces = date ? parts.flatMap(({ name }) => date[name.split(' ')[0]] ?? []) : piecesOf(value);
  return pieces.length === parts.length ? pieces : undefined;
}

export async function setInParts(handle: ElementHandle, value: string): Promise<Outcome> {
  const { context } = handle;
  const { window, box, control } = handle.element;
  const look = await surveyTrees(context, await resolveView(context, { window: window && String(window.id) }));
  const parts = look.visible.filter(
    (part) => part.kind === 'input' && part.control?.id !== control?.id && contains(box, part.point),
  );
  const pieces = parts.length > 0 ? piecesFor(parts, value) : undefined;
  if (!pieces)
    throw new DaError(
      'INVALID_ARGUMENT',
      `${quote(value)} does not fit ${handle.what}, whose parts are ${listOf(parts.map(({ name }) => name))}`,
      'Give a value for each part, in that order and with a slash or a colon between them.',
    );
  handle.announce();
  for (const [index, part] of parts.entries()) {
    await focus(ElementHandle.ofRef(context, referenceTo(part, look)));
    await typeCharacters(context.desktop, typeableCharacters(pieces[index]), {
      signal: context.signal,
      target: window,
    });
    await requireCaughtUp(context.desktop);
  }
  return confirm(handle, 'input', 'take the value', (now) => gistOf(piecesOf(now.value ?? '')) === gistOf(pieces));
}
