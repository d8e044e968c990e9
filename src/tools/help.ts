import type { Tool } from './tool.ts';

export const HELP_TOOLS: readonly Tool[] = [];
