import type { Tool } from './tool.ts';

export const READ_TOOLS: readonly Tool[] = [];
