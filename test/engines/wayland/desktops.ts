import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Agent } from '../../desktops/client.ts';
import { locateColour } from '../../desktops/fixtures.ts';
import { GnomeDesktop } from '../../desktops/gnome.ts';
import { until } from '../../desktops/processes.ts';
import { START_LIMIT_MS, SwayDesktop } from '../../desktops/wayland.ts';
import { openChromiumWitness, PAD, Witness } from '../../desktops/witness.ts';

export const openNativeChromium = (desktop) =>
  openChromiumWitness({ home: desktop.home, open: (argv) => desktop.open([...argv, '--ozone-platform=wayland']) });

/** The first call that is not told that the dialog is waiting. */
export const afterDialog = (agent, tool = 'da_list_displays', args = {}) =>
  until(
    'the answer to the dialog',
    async () => {
      const reply = await agent.try(tool, args);
      return !/still waiting/.test(reply.text) && reply;
    },
    START_LIMIT_MS,
  );

export async function consent(desktop, agent, answer = 'allow') {
  return (await Promise.all([afterDialog(agent), desktop.answerDialog(answer)]))[0];
}

export const onSway = (options, openWitness) => async (keep) => {
  const desktop = keep(await SwayDesktop.start(options));
  const [witness, agent] = await Promise.all([openWitness(desktop), Agent.start({ env: desktop.env })]);
  return { desktop, agent, witness };
};

export const onGnome = (options, openWitness) => async (keep) => {
  const desktop = keep(await GnomeDesktop.start(options));
  await desktop.startPortals();
  const agent = await Agent.start({ env: desktop.env });
  const { text, isError } = await consent(desktop, agent);
  if (isError) throw new Error(text);
  return { desktop, agent, witness: await openWitness(desktop) };
};

/** A GTK witness that draws its own frame. */
export function openTitledWitness(desktop, title, env = {}) {
  const witness = new Witness(join(desktop.home, `${title}-events`));
  const script = join(import.meta.dirname, '../../desktops/witness-gtk.py');
  witness.process = desktop.open(['/usr/bin/python3', script, witness.file, title], { env });
  return witness.ready();
}

export function keptForTest(thing) {
  onTestFinished(() => thing.stop());
  return thing;
}

/** Clicks at 40,100 of the pad, where a screenshot shows it, and checks that the witness agrees. */
export async function expectExactClick(agent, witness, scope) {
  witness.forget();
  const { text, box } = await until('the whole pad', async () => {
    const shot = await agent.call('da_screenshot', { ...scope, format: 'png' });
    const found = (await locateColour(shot.image.bytes, PAD.colour)).box;
    return Math.abs(found.width / found.height - PAD.width / PAD.height) < 0.05 && { text: shot.text, box: found };
  });
  const point = { x: box.x + (40 * box.width) / PAD.width, y: box.y + (100 * box.height) / PAD.height };
  await agent.call('da_click', { ...point, image: /img\S+/.exec(text)[0] });
  await expect.poll(() => witness.events('down')).toHaveLength(1);
  const [{ x, y }] = witness.events('down');
  expect(Math.hypot(x - 40, y - 100)).toBeLessThan(3);
}
