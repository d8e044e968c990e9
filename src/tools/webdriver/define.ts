import type * as z from 'zod';
import { defineTool, type Tool } from '../tool.ts';

/** These tools cost tokens, so only the engine that serves them lists them. */
const isOffered: Tool['isOffered'] = ({ engine }) => engine === 'webdriver';

export const pageTool = <Schema extends z.ZodObject>(tool: Tool<Schema>): Tool<Schema> =>
  defineTool({ ...tool, isOffered });

/** It takes no `observe`, which compares two screens: before or after it there is none. */
export const appTool = <Schema extends z.ZodObject>(tool: Tool<Schema>): Tool<Schema> => ({ ...tool, isOffered });
