// KDE cannot run here. These follow waylandintegration.cpp and remotedesktop.cpp of its portal.
import { expect, test } from 'vitest';
import { PortalPointer } from '../../../src/engines/wayland/portal/pointer.ts';
import { nodesOfOutputs, stepsPerNotch } from '../../../src/engines/wayland/portal/streams.ts';

const output = (id, x, width = 1920) => ({ id, logical: { x, y: 0, width, height: 1080 } });
const size = [1920, 1080];
const TWINS = [output(1, 0), output(2, 1920)];

test.for([
  ['equal screens without positions go by order', [{ size }, { size }], TWINS, { 1: 50, 2: 51 }],
  ['a position beats the order', [{ position: [1920, 0] }, { position: [0, 0] }], TWINS, { 1: 51, 2: 50 }],
  ['a size beats the order', [{ size: [800, 1080] }, { size }], [output(1, 0), output(2, 1920, 800)], { 1: 51, 2: 50 }],
  ['one of two equal screens is not guessed', [{ size }], TWINS, {}],
  ['the only screen needs no size', [{}], [output(1, 0)], { 1: 50 }],
])('%s', ([, properties, outputs, expected]) => {
  const streams = properties.map((some, index) => [50 + index, some]);
  expect(Object.fromEntries(nodesOfOutputs(streams, outputs))).toEqual(expected);
});

test.for([
  ['KDE', true, {}, 45],
  ['KDE with libei', true, { 'mapping-id': 'DP-1' }, 3],
  ['another desktop', false, {}, 3],
])('three notches reach the portal of %s as it counts them', async ([, isKde, properties, steps]) => {
  const sent = [];
  const compositor = { seat: { devices: 0xff }, wayland: { sync: async () => undefined } };
  const notify = async (event, _, ...values) => void sent.push([event, ...values]);
  await new PortalPointer({
    stepsPerNotch: stepsPerNotch(isKde, [[50, properties]]),
    compositor,
    notify,
    require: () => undefined,
  }).scroll(0, 3);
  expect(sent.at(-1)).toEqual(['PointerAxisDiscrete', 0, steps]);
});
