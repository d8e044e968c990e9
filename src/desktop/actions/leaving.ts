// Accessibility changes a control without moving the focus, but many programs take a text only when its field is left.
// A browser moves the focus by itself.
import { has, isInPage } from '../elements/element.ts';
import type { ElementHandle } from './handle.ts';

/** Whether the client has just edited a field beside this element. */
export const followsEdit = async ({ element, context }: ElementHandle): Promise<boolean> =>
  !isInPage(element) && (await context.client.focus.isEditingIn(element.window));

/** Moves the focus out of a field that was just edited, as a click would. False if only real input can. */
export const leaveEditedField = async (handle: ElementHandle): Promise<boolean> =>
  !(await followsEdit(handle)) || has(handle.element, 'focused') || handle.perform('focus');
