import * as z from 'zod';
import { DaError, quote } from '../base/errors.ts';
import { intersection } from '../base/geometry.ts';
import { MAX_DOCUMENT_MS } from '../desktop/accessibility.ts';
import type { Client } from '../desktop/client.ts';
import { withDrawnText } from '../desktop/document/drawn.ts';
import { readFromScreen, SCROLL_LIMITS, type Wheel } from '../desktop/document/from-screen.ts';
import { readFromTree } from '../desktop/document/from-tree.ts';
import { surveyTrees } from '../desktop/elements/survey.ts';
import { movePointer } from '../desktop/input/interruption.ts';
import { offLimits } from '../desktop/off-limits.ts';
import { locate } from '../desktop/resolve/by-ref.ts';
import { resolveView, type View, viewOf } from '../desktop/view.ts';
import { responseOf } from '../desktop/windows/responding.ts';
import { ref, windowName } from './arguments.ts';
import { pageLength } from './paging.ts';
import { type Context, defineTool, type ToolResult } from './tool.ts';

interface Subject {
  readonly view: View;
  /** The id of its control, where it is one. */
  readonly id?: string;
  readonly label: string;
  readonly key: string;
}

interface Document extends Pick<Subject, 'key' | 'label'> {
  readonly text: string;
  readonly isOcr: boolean;
  readonly notes: readonly string[];
}

/** Some clients cut a result of 2,000 lines. */
const MAX_PAGE_LINES = 1800;
const MAX_NOTCHES = 1000;

/** Each client's last document. Its later pages come from here, so that they fit the first. */
const lastDocuments = new WeakMap<Client, Document>();

async function subjectOf(args: { window?: string; ref?: string }, context: Context): Promise<Subject> {
  if (args.ref === undefined) {
    const view = await resolveView(context, { window: args.window });
    return { view, label: view.window ? quote(view.window.title) : 'The screen', key: `window ${view.window?.id}` };
  }
  const [{ element, stack }, layout] = await Promise.all([
    locate(context, context.refs.get(args.ref)),
    context.desktop.layout(),
  ]);
  const around = viewOf(layout, stack, stack.withId(element.window?.id));
  const view = { ...around, area: intersection(element.box, around.area) ?? around.area };
  return { view, id: element.control?.id, label: args.ref, key: `ref ${args.ref}` };
}

/**
 * Scrolling is input, so each turn is a step of da_scroll. Undefined where the user's settings forbid that, and outside a
 * window, where the wheel may switch workspaces.
 */
export function wheelOf({ settings, plan }: Context, { layout, window }: View): Wheel | undefined {
  if (!window || window.isShell || settings.readOnly || settings.disabledTools.includes('da_scroll')) return undefined;
  return async (at, notches, signal) => {
    for (let left = Math.abs(notches); left > 0; left -= MAX_NOTCHES)
      await plan('da_scroll', { ...layout.toShared(at), dy: Math.sign(notches) * Math.min(left, MAX_NOTCHES) }).run(
        signal,
      );
  };
}

async function readSubject({ view, id, key, label }: Subject, isElement: boolean, context: Context): Promise<Document> {
  const { window, area } = view;
  const { accessibility, pointer } = await context.desktop.engine();
  const hasTree = window && (id !== undefined || !isElement);
  const fromTree = hasTree ? await readFromTree(accessibility, { window, area, id }, context.signal) : undefined;
  if (fromTree?.text !== undefined && !fromTree.missing)
    return { key, label, isOcr: false, ...(await withDrawnText(context, view, fromTree)) };
  const pointerBefore = pointer && !pointer.isHidden ? await pointer.position() : undefined;
  const isFrozen = (await responseOf(context, window)) === 'none';
  const wheel = pointer && !isFrozen ? wheelOf(context, view) : undefined;
  const before = wheel && (await surveyTrees(context, view));
  const { text, notes } = await readFromScreen(context, { ...view, area: fromTree?.missing ?? area }, wheel);
  // The next click without a point goes to wherever the pointer is.
  if (pointer && wheel && pointerBefore) await movePointer(pointer, pointerBefore);
  if (before) context.refs.carryOver(before, await surveyTrees(context, view));
  const frozen = isFrozen ? ['The program does not respond, so this may be out of date.'] : [];
  const partly = fromTree?.missing ? ['Only its main area was read.'] : [];
  return { key, label, text, isOcr: true, notes: [...partly, ...frozen, ...notes] };
}

/** A page ends at the end of a line, unless one line fills it. */
function pageAt(text: string, offset: number): string {
  const fitting = text.slice(offset, offset + pageLength(text.slice(offset)));
  const lines = fitting.split('\n');
  if (offset + fitting.length === text.length && lines.length <= MAX_PAGE_LINES) return fitting;
  return lines.length > 1 ? `${lines.slice(0, Math.min(lines.length - 1, MAX_PAGE_LINES)).join('\n')}\n` : fitting;
}

function resultOf({ label, text, isOcr, notes }: Document, offset: number): ToolResult {
  if (offset > text.length)
    throw new DaError(
      'INVALID_ARGUMENT',
      `${label} has only ${text.length} characters`,
      'Read it again from offset 0.',
    );
  const content = pageAt(text, offset);
  const end = offset + content.length;
  const nextOffset = end < text.length ? end : undefined;
  const range = offset > 0 || nextOffset ? `, characters ${offset} to ${end} of ${text.length}` : '';
  const heading = `${label}${isOcr ? ' (ocr)' : ''}${range}:`;
  const footer = [...(nextOffset ? [`Continue with offset ${nextOffset}.`] : []), ...notes].join(' ');
  return {
    text: [heading, content.replace(/\n$/, '') || '(no text)', footer].filter(Boolean).join('\n'),
    details: { content, nextOffset, notes },
  };
}

export const read = defineTool({
  name: 'da_read',
  description: 'All the text of a window or ref, in view or not, as Markdown: a page, document, sheet or list.',
  effect: 'reads',
  // It may have to scroll.
  isQueued: true,
  schema: z.strictObject({ window: windowName, ref, offset: z.int().min(0).optional() }),
  check(args, { refs }) {
    if (args.ref === undefined) return;
    if (args.window !== undefined)
      throw new DaError('INVALID_ARGUMENT', 'window and ref exclude each other', 'Give only one of them.');
    refs.get(args.ref);
  },
  durationMs: () => MAX_DOCUMENT_MS + SCROLL_LIMITS.ms,
  async run({ offset = 0, ...args }, context) {
    const { client, secrets } = context;
    const subject = await subjectOf(args, context);
    if (subject.view.window?.isDenied) throw offLimits();
    let document = offset > 0 ? lastDocuments.get(client) : undefined;
    if (document?.key !== subject.key) {
      const fresh = await readSubject(subject, args.ref !== undefined, context);
      // A secret that a page's end splits could not be recognised afterwards.
      document = { ...fresh, text: secrets.mask(fresh.text) };
    }
    lastDocuments.set(client, document);
    return resultOf(document, offset);
  },
});
