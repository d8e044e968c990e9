import type * as z from 'zod';
import { defineTool, type Tool } from '../tool.ts';

/** These tools cost tokens, so only the engine that serves them lists them. */
const isOffered: Tool['isOffered'] = ({ engine }) => engine === 'webdriver';

export const pageTool = <Schema extends z.ZodObject>(tool: Tool<Schema>): Tool<Schema> =>
  defineTool({ ...tool, isOffered });

/** A tool that starts or ends an app takes no `observe`, because before or after it there is no screen to compare. */
export const appTool = <Schema extends z.ZodObject>(tool: Tool<Schema>): Tool<Schema> => ({ ...tool, isOffered });
