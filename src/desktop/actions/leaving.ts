// Accessibility changes a control without moving the focus, but many programs take a text only when its field is left.
// A browser moves the focus by itself.
import { has, isInPage } from '../elements/element.ts';
import type { ElementHandle } from './handle.ts';

/** Whether the client has just edited a field beside this element. */
export const followsEdit = async ({ element, context }: ElementHandle): Promise<boolean> =>
  !isInPage(element) && (await context.client.focus.isEditingIn(element.window));

/** Gives the element the focus as a click would. False if accessibility cannot. */
export const takeFocus = async (handle: ElementHandle): Promise<boolean> =>
  has(handle.element, 'focused') || isInPage(handle.element) || handle.perform('focus');

/** False if a field that was just edited still has the focus, so that only real input would do. */
export const leaveEditedField = async (handle: ElementHandle): Promise<boolean> =>
  !(await followsEdit(handle)) || takeFocus(handle);
