import type { Tool } from '../tool.ts';

export const SCRIPT_TOOLS: readonly Tool[] = [];
