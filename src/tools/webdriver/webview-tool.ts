import type * as z from 'zod';
import { defineTool, type Tool } from '../tool.ts';

/** These tools cost tokens, so only the engine that serves them lists them. */
export const webviewTool = <Schema extends z.ZodObject>(tool: Tool<Schema>): Tool<Schema> =>
  defineTool({ ...tool, isOffered: ({ engine }) => engine === 'webdriver' });
