// Arguments that several tools share.
import * as z from 'zod';
import { BUTTONS } from '../desktop/engine.ts';
import { TITLE_MATCHES } from '../desktop/windows/search.ts';

const LONGEST_DURATION_MS = 600_000;

export const duration = z.number().min(0).max(LONGEST_DURATION_MS);
export const shortText = z.string().min(1).max(1000);
export const path = z.string().min(1).max(4096);

export const windowName = shortText.optional().describe('Window id (hwnd) or title');

export const scope = {
  displayId: z.int().optional(),
  region: z
    .strictObject({ x: z.number(), y: z.number(), width: z.number().positive(), height: z.number().positive() })
    .optional(),
  window: windowName,
};

export const wait = {
  timeoutMs: duration.default(10_000),
  intervalMs: duration.optional().describe('Longest pause between looks; changes are noticed at once anyway'),
};

export const gone = z.boolean().optional().describe('Wait until it is absent');
export const titleMatch = z.enum(TITLE_MATCHES).default('substring');

export const image = z
  .string()
  .max(100)
  .optional()
  .describe('A capture name: coordinates are then pixels of that picture');
export const button = z.enum(BUTTONS).default('left');
export const clickCount = z.int().min(1).max(10).default(1);
export const modifiers = z
  .array(z.string().max(50))
  .max(8)
  .optional()
  .describe('Held meanwhile: ctrl, shift, alt, meta');
export const ref = z.string().max(100).optional().describe('An element of a da_snapshot');
export const observe = z
  .enum(['changes', 'screenshot'])
  .optional()
  .describe('Then wait until the screen settles, and return this');
