import { expect, onTestFinished, test } from 'vitest';
import { Agent } from '../desktops/client.ts';
import { locateColour, startAgent, startDesktop } from '../desktops/fixtures.ts';
import { startHttpServer } from '../desktops/http-server.ts';
import { refIn } from '../desktops/outline.ts';
import { footprintOf } from '../desktops/processes.ts';
import { openTerminal } from '../desktops/terminal.ts';
import { openGtkWitness, PAD, TITLE } from '../desktops/witness.ts';
import { expectFlat } from './footprints.ts';

const CALLS = 20_000;
const ROUNDS = 10;

// The SDK's HTTP client adds a listener for each call, and Node warns of every one.
process.removeAllListeners('warning');

test('20,000 mixed calls from four clients of two servers', { timeout: 1_800_000 }, async () => {
  const desktop = await startDesktop();
  await desktop.startBus();
  const terminal = await openTerminal(desktop, 'Sink', ['-geometry', '40x8+0+0']);
  const witness = await openGtkWitness(desktop);
  const { origin, token, pid } = await startHttpServer(desktop);
  const local = await startAgent({ env: desktop.env });
  const remote = await Promise.all(
    ['legacy', 'auto', 'auto'].map((mode) =>
      Agent.overHttp(`${origin}/${token}`, {}, { versionNegotiation: { mode } }),
    ),
  );
  onTestFinished(() => Promise.all(remote.map((agent) => agent.stop())));
  await local.call('da_window_manage', { window: TITLE, action: 'move', x: 500, y: 50 });
  await local.call('da_wait_for_idle');
  const pad = (await locateColour((await local.call('da_screenshot', { format: 'png' })).image.bytes, PAD.colour)).box;

  const clients = await Promise.all(
    [local, ...remote].map(async (agent, index) => {
      const button = refIn((await agent.call('da_snapshot', { window: TITLE })).text, 'Press here');
      return {
        agent,
        button,
        row: 20 + 30 * index,
        letter: 'abcd'[index],
        made: 0,
        typed: [],
        clicked: [],
        presses: 0,
      };
    }),
  );
  function nextCall(client) {
    const turn = client.made++;
    const type = () => ({ text: `${client.letter}${client.typed[client.typed.push(turn) - 1]}\n`, window: 'Sink' });
    const click = () => ({
      x: pad.x + client.clicked[client.clicked.push(5 + ((turn * 7) % 280)) - 1],
      y: pad.y + client.row,
    });
    if (turn % 5 === 0) return ['da_type', type()];
    if (turn % 5 === 1) return ['da_click', click()];
    if (turn % 50 === 2) return ['da_click', { ref: client.button }];
    const others = {
      3: () => ['da_snapshot', { window: TITLE }],
      4: () => ['da_screenshot', {}],
      7: () => ['da_find_text', { text: 'Remember me' }],
      8: () => ['da_clipboard', { text: `clip ${turn}` }],
      9: () => ['da_clipboard', {}],
      12: () => [
        'da_batch',
        {
          steps: [
            { tool: 'da_move_mouse', args: { x: 900, y: 600 } },
            { tool: 'da_type', args: type() },
          ],
        },
      ],
      13: () => ['da_launch', { argv: ['true'] }],
      14: () => ['da_verify_pixels', { predicate: { kind: 'color', rgb: PAD.colour }, window: TITLE }],
    };
    return others[turn % 50]?.() ?? [['da_window_list', 'da_get_mouse_position', 'da_list_displays'][turn % 3], {}];
  }

  async function takeTurn(client) {
    const [tool, args] = nextCall(client);
    const { isError, text } = await client.agent.try(tool, args);
    // A press through the other server changes the text beside the button, so its ref may rightly be refused.
    if (isError && !(args.ref && text.startsWith('STALE: the texts around'))) throw new Error(text);
    if (args.ref && !isError) client.presses++;
  }

  const footprints = [];
  const began = performance.now();
  for (let round = 0; round < ROUNDS; round++) {
    await Promise.all(
      clients.map(async (client) => {
        // Only stdio promises to keep the order of calls that overlap.
        const atOnce = client.agent === local ? 10 : 1;
        for (let done = 0; done < CALLS / ROUNDS / clients.length; done += atOnce)
          await Promise.all(Array.from({ length: atOnce }, () => takeTurn(client)));
      }),
    );
    await local.call('da_wait_for_idle');
    footprints.push([footprintOf(local.pid), footprintOf(pid)]);
  }
  console.log(`${CALLS} calls in ${((performance.now() - began) / 1000).toFixed(0)} s`);

  const [lines, downs] = [terminal.received().split('\n'), witness.events('down')];
  for (const { letter, typed, clicked, row } of clients) {
    expect(lines.filter((line) => line[0] === letter)).toEqual(typed.map((turn) => letter + turn));
    expect(downs.filter(({ y }) => y === row).map(({ x }) => x)).toEqual(clicked);
  }
  expect(witness.events('pressed')).toHaveLength(clients.reduce((sum, { presses }) => sum + presses, 0));
  expect(desktop.heldInput()).toEqual([]);
  for (const [index, server] of ['stdio', 'HTTP'].entries())
    expectFlat(
      server,
      footprints.map((round) => round[index]),
    );
});
