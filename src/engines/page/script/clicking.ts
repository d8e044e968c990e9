// A click made of events, for where a driver's own is wrong or incomplete.
import type { ScriptedClick } from '../requests.ts';
import { focus } from './actions.ts';
import { ancestorsOf, focusedElement, isHtml } from './nodes.ts';
import { elementAt, originOf } from './places.ts';

const LEFT = 0;
const RIGHT = 2;
const BUTTON_BITS = [1, 4, 2];

function moveFocus(target: Element): void {
  if ([target, ...ancestorsOf(target)].some(focus)) return;
  const focused = focusedElement();
  if (focused && isHtml(focused)) focused.blur();
}

export function click({ point, button, count, modifiers }: ScriptedClick): null {
  for (let detail = 1; detail <= count; detail++) {
    const target = elementAt(point);
    if (!target || target.closest(':disabled:not(fieldset)')) break;
    const origin = originOf(target.ownerDocument);
    const fire = (type: string, buttons = 0): boolean =>
      target.dispatchEvent(
        new (type.startsWith('pointer') ? PointerEvent : MouseEvent)(type, {
          ...modifiers,
          button,
          buttons,
          detail,
          clientX: point.x - origin.x,
          clientY: point.y - origin.y,
          view: target.ownerDocument.defaultView,
          pointerType: 'mouse',
          isPrimary: true,
          bubbles: true,
          cancelable: true,
          composed: true,
        }),
      );
    fire('pointerdown', BUTTON_BITS[button]);
    if (fire('mousedown', BUTTON_BITS[button])) moveFocus(target);
    if (button === RIGHT) fire('contextmenu', BUTTON_BITS[button]);
    fire('pointerup');
    fire('mouseup');
    fire(button === LEFT ? 'click' : 'auxclick');
    if (button === LEFT && detail === 2) fire('dblclick');
  }
  return null;
}
