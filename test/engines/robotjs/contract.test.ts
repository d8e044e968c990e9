import { appendFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import { Agent } from '../../desktops/client.ts';
import { install, PACKAGE_SERVER } from '../../desktops/package.ts';
import { openGtkWitness, TITLE } from '../../desktops/witness.ts';
import { X11Desktop } from '../../desktops/x11.ts';
import { engineContract } from '../contract.ts';

const project = mkdtempSync(join(tmpdir(), 'da-mcp-test-'));
const NODE_PATH = join(project, 'node_modules');

/** The system engine would pass these tests too, so the real package notes what it is asked to do. */
const SPY = `
for (const name of ['moveMouse', 'mouseToggle', 'scrollMouse', 'keyToggle', 'typeString']) {
  const real = robotjs[name];
  robotjs[name] = (...args) => {
    require('node:fs').appendFileSync(process.env.HOME + '/robot', [name, ...args].join(' ').trim() + '\\n');
    return real(...args);
  };
}`;

beforeAll(async () => {
  // It is no development dependency, as its install script wants a compiler on a machine without X libraries.
  await install(project, '--ignore-scripts', `robotjs@${manifest.peerDependencies.robotjs.slice(1)}`);
  appendFileSync(join(NODE_PATH, 'robotjs/index.js'), SPY);
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

async function start(keep) {
  const desktop = keep(await X11Desktop.start());
  const env = { ...desktop.env, NODE_PATH, DA_MCP_ENGINE: 'robotjs' };
  const [witness, agent] = await Promise.all([openGtkWitness(desktop), Agent.start({ argv: PACKAGE_SERVER, env })]);
  return { agent, witness, desktop };
}

engineContract('robotjs', start);

test('input goes through robotjs, unless it would change the text', async () => {
  const { agent, witness, desktop } = await start((thing) => {
    onTestFinished(() => thing.stop());
    return thing;
  });
  onTestFinished(() => agent.stop());
  await agent.call('da_type', { text: 'Plain ', window: TITLE });
  await agent.call('da_type', { text: 'Привет ' });
  desktop.run('xdotool', 'key', 'Caps_Lock');
  await agent.call('da_type', { text: 'Locked' });
  desktop.run('xdotool', 'key', 'Caps_Lock');
  await expect.poll(() => witness.text()).toBe('Plain Привет Locked');
  await agent.call('da_key', { key: 'F2' });
  await agent.call('da_click', { x: 3, y: 4 });
  await agent.call('da_scroll', { dy: 2 });
  expect(readFileSync(join(desktop.home, 'robot'), 'utf8').trim().split('\n')).toEqual([
    'typeString Plain',
    'keyToggle f2 down',
    'keyToggle f2 up',
    'moveMouse 3 4',
    'mouseToggle down left',
    'mouseToggle up left',
    'scrollMouse 0 -2',
  ]);
});
