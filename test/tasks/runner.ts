// Runs a task on a desktop of its own, and counts what it costs the agent.
import sharp from 'sharp';
import { Agent } from '../desktops/client.ts';
import { X11Desktop } from '../desktops/x11.ts';
import { type Step, TASKS, type Task, untilDone } from './tasks.ts';

export interface Cost {
  calls: number;
  tokens: number;
}

type Call = (...step: Step) => Promise<string>;

/** Anthropic's rule for pictures. */
const PIXELS_PER_TOKEN = 750;

/** An estimate on the high side: a token for each mark, each three digits and each five letters. */
export const tokensIn = (text: string): number => text.match(/\p{L}{1,5}|\d{1,3}|[^ ]/gu)?.length ?? 0;

async function withRefs(task: Task, call: Call): Promise<void> {
  const batch = (...steps: Step[]): Promise<string> =>
    call('da_batch', { steps: steps.map(([tool, args]) => ({ tool, args })), observe: 'changes' });
  await task.withRefs(await batch(['da_launch', { argv: task.argv, detached: false }], task.ready), batch);
}

/** Finding the point to click and waiting for the program are free here, as if the model did both without fault. */
async function withScreenshots(task: Task, call: Call, agent: Agent): Promise<void> {
  for (const {
    step: [tool, args],
    at,
    until,
  } of [{ step: ['da_launch', { argv: task.argv, detached: false }] as Step, until: task.ready }, ...task.moves]) {
    const place = at && (await agent.call<{ center: object }>('da_find_text', { text: at })).data.center;
    await call(tool, { ...args, ...place });
    if (until) await agent.call(...until);
    await agent.call('da_wait_for_idle');
    await call('da_screenshot', {});
  }
}

export const WAYS = { withRefs, withScreenshots };

export async function runTask(name: string, way: keyof typeof WAYS): Promise<Cost> {
  const desktop = await X11Desktop.start({ width: 1366, height: 768 });
  await desktop.startBus();
  // It is for da_launch to switch accessibility on.
  const { ACCESSIBILITY_ENABLED, QT_LINUX_ACCESSIBILITY_ALWAYS_ON, ...env } = desktop.env;
  const agent = await Agent.start({ env: { ...env, TMPDIR: desktop.home } });
  const cost = { calls: 0, tokens: 0 };
  const call: Call = async (tool, args) => {
    const { text, image } = await agent.call(tool, args);
    const { width = 0, height = 0 } = image ? await sharp(image.bytes).metadata() : {};
    cost.calls++;
    cost.tokens += tokensIn(text) + Math.ceil((width * height) / PIXELS_PER_TOKEN);
    return text;
  };
  try {
    const task = await TASKS[name](desktop.home);
    await WAYS[way](task, call, agent);
    await untilDone(task);
    return cost;
  } finally {
    await agent.stop();
    await desktop.stop();
  }
}
