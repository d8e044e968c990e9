import { type CallView, MAX_CALLS_SHOWN } from '../protocol.ts';
import { byId, textElement } from './dom.ts';
import { markTarget } from './screen.ts';

const list = byId('calls');
const items = new Map<number, HTMLElement>();
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });

function itemFor({ isStep, time, client, tool, args, target, end }: CallView): HTMLElement {
  const item = textElement('li', '', isStep ? 'step' : '');
  item.title = client ?? '';
  item.append(
    textElement('span', tool, 'tool'),
    textElement('span', `${clock.format(time)} · ${end ? `${end.durationMs} ms` : 'running'}`, 'timing'),
    textElement('p', args, 'args'),
    textElement('p', target?.label ? `→ ${target.label}` : '', 'target'),
    textElement('p', end?.error ?? '', 'error'),
  );
  return item;
}

function show(call: CallView): void {
  const item = itemFor(call);
  const old = items.get(call.id);
  if (old) old.replaceWith(item);
  else list.prepend(item);
  items.set(call.id, item);
}

/** Shows the calls from before the page connected, in place of any others. */
export function replaceCalls(calls: readonly CallView[]): void {
  items.clear();
  list.replaceChildren();
  calls.forEach(show);
}

export function updateCalls(calls: readonly CallView[]): void {
  calls.forEach(show);
  for (const [id, item] of items) {
    if (items.size <= MAX_CALLS_SHOWN) break;
    item.remove();
    items.delete(id);
  }
  const aimed = calls.findLast(({ target }) => target?.point || target?.box);
  if (aimed) markTarget(aimed.target);
}
