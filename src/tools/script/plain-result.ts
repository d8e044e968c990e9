import type { Data, ToolResult } from '../tool.ts';

/** What `desktop.call` gives. */
export const plainResult = (result: ToolResult): Data =>
  'data' in result ? result.data : { text: result.text, ...result.details };
