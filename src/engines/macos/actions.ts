// Acting on a control. Each gives false if nothing was done.
import { setTimeout as sleep } from 'node:timers/promises';
import type { ControlAction } from '../../desktop/accessibility.ts';
import type { Element } from './element.ts';
import { type Node, nameOf, nodeOf } from './node.ts';

const MENU_LOOKS = 20;
const BETWEEN_LOOKS_MS = 25;

/** Some programs report success for an attribute that they do not take. */
const trySet = async (element: Element, name: string, value: string | number | boolean): Promise<boolean> =>
  (await element.canSet(name)) && element.set(name, value);

/** An element that does not offer the action may ignore it without an error, where a click would work. */
const tryPress = async (element: Element): Promise<boolean> =>
  (await element.actions()).includes('AXPress') && element.perform('AXPress');

export const ACTIONS: Record<ControlAction, (node: Node) => Promise<boolean>> = {
  press: ({ element }) => tryPress(element),
  focus: ({ element }) => trySet(element, 'AXFocused', true),
  select: ({ element, role }) =>
    role === 'tab' || role === 'radio' || role === 'menu-item'
      ? tryPress(element)
      : trySet(element, 'AXSelected', true),
  scrollIntoView: ({ element }) => element.perform('AXScrollToVisible'),
};

async function menuOf(button: Element): Promise<Element | undefined> {
  for (let look = 0; look < MENU_LOOKS; look++) {
    for (const child of (await button.get('AXChildren')).elements())
      if ((await child.get('AXRole')).text() === 'AXMenu') return child;
    await sleep(BETWEEN_LOOKS_MS);
  }
  return undefined;
}

/** A pop-up button has its options only while it is open. */
async function choose(button: Element, name: string): Promise<boolean> {
  const menu = (await button.perform('AXPress')) && (await menuOf(button));
  if (!menu) return false;
  let isChosen = false;
  try {
    const options = new Map<string, Element>();
    for (const item of (await menu.get('AXChildren')).elements()) {
      const node = await nodeOf(item);
      if (node && node.values.AXEnabled.number() !== 0) options.set(await nameOf(node), item);
    }
    const option = options.get(name) ?? [...options].find(([text]) => text.toLowerCase() === name.toLowerCase())?.[1];
    isChosen = (await option?.perform('AXPress')) ?? false;
    return isChosen;
  } finally {
    if (!isChosen) await menu.perform('AXCancel');
  }
}

export async function setValue({ element, role }: Node, value: string): Promise<boolean> {
  if (role === 'select') return choose(element, value);
  if (role === 'slider')
    return value.trim() !== '' && Number.isFinite(Number(value)) && trySet(element, 'AXValue', Number(value));
  // Text is typed instead. A field would read back what was written to it, while its program kept the old text.
  return false;
}
