// The two ways in which the model works, and what it is told about each.
import { readFileSync } from 'node:fs';
import { Agent } from '../../../test/desktops/client.ts';

export const WAYS = ['every-tool', 'screenshots'] as const;
export type Way = (typeof WAYS)[number];

export interface Call {
  readonly tool: string;
  readonly args?: Record<string, unknown>;
}

const POINT = ['x', 'y', 'image'];
/** The tools and arguments of an agent that has screenshots, clicks and keys alone. It can zoom, and wait for the screen to rest. */
const SCREENSHOT_TOOLS: Partial<Record<string, string[]>> = {
  da_screenshot: ['region'],
  da_move_mouse: POINT,
  da_click: [...POINT, 'button', 'count', 'modifiers'],
  da_drag: ['x1', 'y1', 'x2', 'y2', 'image', 'modifiers', 'durationMs'],
  da_scroll: [...POINT, 'dx', 'dy'],
  da_type: ['text'],
  da_key: ['key', 'count'],
  da_wait_for_idle: ['quietMs', 'timeoutMs'],
};

export function isOffered(way: Way, { tool, args = {} }: Call): boolean {
  const offered = SCREENSHOT_TOOLS[tool];
  return way === 'every-tool' || (offered !== undefined && Object.keys(args).every((name) => offered.includes(name)));
}

const rules = (
  command: string,
): string => `You will do tasks on a Linux desktop, one after the other. Each task's program is open already.

  ${command} next                 starts the first task, and prints it
  ${command} turn <<'EOF'         one turn: a JSON list of one or more tool calls, which run in order, even after a failure
  [{"tool": "da_key", "args": {"key": "Ctrl+S"}}, {"tool": "da_screenshot"}]
  EOF
  ${command} done [ANSWER]        says that the task is solved, and starts the next
  ${command} give-up              says that it is not, and starts the next

A picture is saved to a file, whose path is printed. Look at it: that is not a turn.
Solve each task correctly first, and then in as few turns and tokens as you can. Say done only when you have seen
enough to believe it, and give up after 30 turns. Work through the open program's interface: start no terminal or other program.`;

/** All that the model reads before its first task. */
export async function briefFor(way: Way, command: string): Promise<string> {
  // The server then leaves the tool out of the other tools' descriptions.
  const agent = await Agent.start({ env: way === 'screenshots' ? { DA_MCP_DISABLED_TOOLS: 'da_snapshot' } : {} });
  const { tools } = await agent.client.listTools();
  const instructions = agent.client.getInstructions();
  await agent.stop();
  const lines = tools
    .filter(({ name }) => isOffered(way, { tool: name }))
    .map(({ name, description, inputSchema: { properties = {}, required = [] } }) => {
      const offered = Object.entries(properties).filter(([key]) => isOffered(way, { tool: name, args: { [key]: 0 } }));
      return `${name}: ${description}\n  ${JSON.stringify({ properties: Object.fromEntries(offered), required })}`;
    });
  const skill = readFileSync(new URL('../../../docs/skills/da-ui-orchestrator.md', import.meta.url), 'utf8');
  return [rules(command), '# Tools', lines.join('\n'), ...(way === 'every-tool' ? [instructions, skill] : [])].join(
    '\n\n',
  );
}
