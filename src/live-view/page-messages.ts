import * as z from 'zod';
import { tryParseJson } from '../base/json.ts';
import { BUTTONS } from '../desktop/engine.ts';
import { MAX_NOTCHES, MAX_PASTE_LENGTH, type PageMessage } from './protocol.ts';

const point = { x: z.int().min(0).max(16_384), y: z.int().min(0).max(16_384) };
const notches = z.int().min(-MAX_NOTCHES).max(MAX_NOTCHES);
const modifiers = z.array(z.enum(['Control', 'Shift', 'Alt', 'Meta'])).max(4);
const button = z.enum(BUTTONS);

const pageMessage: z.ZodType<PageMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['shown', 'takeOver', 'handBack', 'decline']) }),
  z.object({ type: z.literal('move'), ...point }),
  z.object({ type: z.literal('press'), button, modifiers, ...point }),
  z.object({ type: z.literal('release'), button }),
  z.object({ type: z.literal('scroll'), dx: notches, dy: notches, modifiers }),
  z.object({ type: z.literal('key'), key: z.string().max(30), modifiers }),
  z.object({ type: z.literal('text'), text: z.string().max(MAX_PASTE_LENGTH) }),
]);

/** Undefined for anything that the page would not send. */
export function parsePageMessage(text: string): PageMessage | undefined {
  return pageMessage.safeParse(tryParseJson(text)).data;
}
