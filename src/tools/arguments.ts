// Arguments that several tools share. Every word here is sent with each tool that has it, so few have a description.
import * as z from 'zod';
import { ROLES } from '../desktop/accessibility.ts';
import { BUTTONS } from '../desktop/engine.ts';
import { TITLE_MATCHES } from '../desktop/windows/selector.ts';

const MAX_DURATION_MS = 600_000;

export const duration = z.number().min(0).max(MAX_DURATION_MS);
export const shortText = z.string().min(1).max(1000);
export const path = z.string().min(1).max(4096);

export const windowName = shortText.optional().describe('Id, title or app');

export const scope = {
  displayId: z.int().optional(),
  region: z
    .strictObject({ x: z.number(), y: z.number(), width: z.number().positive(), height: z.number().positive() })
    .optional(),
  window: windowName,
};

export const wait = { timeoutMs: duration.default(10_000), intervalMs: duration.optional() };

export const gone = z.boolean().optional();
export const titleMatch = z.enum(TITLE_MATCHES).default('substring');

export const image = z.string().min(1).max(100).optional().describe('Points are pixels of this capture');
export const button = z.enum(BUTTONS).default('left');
export const clickCount = z.int().min(1).max(10).default(1);
export const modifiers = z.array(z.string().max(50)).max(8).optional();
export const ref = z.string().min(1).max(100).optional();
export const observe = z.enum(['brief', 'changes', 'screenshot', 'thumbnail']).optional();
export type ObserveMode = NonNullable<z.output<typeof observe>>;

/** What narrows a search by name. */
export const narrowing = {
  kind: z
    .string()
    .min(1)
    .toLowerCase()
    .refine((kind) => ROLES.some((role) => role === kind), `use one of ${ROLES.join(', ')}`)
    .optional(),
  near: shortText.optional().describe('Text in its row or card'),
  exact: z.boolean().optional(),
};

/** For an action that must have one target. */
export const choosing = { index: z.int().min(0).optional(), timeoutMs: duration.optional() };
