// The unseen tasks with drawings and pictures.
import assert from 'node:assert/strict';
import sharp, { type Sharp } from 'sharp';
import type { Task } from '../stage.ts';
import { found } from './materials.ts';

const boxes: [label: string, x: number, y: number][] = [
  ['Order', 2, 2],
  ['Pack', 12, 2],
  ['Fax', 2, 8],
  ['Ship', 12, 8],
];

const boats: [sail: string, hull: string][] = [
  ['#fff', '#d11'],
  ['#fd0', '#531'],
  ['#1a3', '#d11'],
  ['#fff', '#111'],
  ['#d11', '#531'],
  ['#82c', '#fff'],
];
const boatFile = (index: number): string => `Regatta/IMG_${2041 + index * 3}.png`;
function boat(index: number): Sharp {
  const [sail, hull] = boats[index];
  const shapes = `<path d="M0 0h1200v900H0z" fill="#9cf"/><path d="M0 640h1200v260H0z" fill="#15a"/><path d="M560 120v460h320z" fill="${sail}"/><path d="M300 600h640l-110 130H410z" fill="${hull}"/>`;
  return sharp(Buffer.from(`<svg width="1200" height="900">${shapes}</svg>`)).removeAlpha();
}

export const GRAPHICS_TASKS: Record<string, Task> = {
  'dia-connect': {
    kind: 'graphics',
    goal: 'In Dia, delete the box Fax, draw an arrow from Pack to Ship that is attached to both boxes, and save.',
    setUp(stage) {
      const attribute = (name: string, value: string): string =>
        `<dia:attribute name="${name}">${value}</dia:attribute>`;
      const objects = boxes.map(([label, x, y], id) => {
        const text = [
          attribute('string', `<dia:string>#${label}#</dia:string>`),
          attribute('height', '<dia:real val="0.8"/>'),
          attribute('alignment', '<dia:enum val="1"/>'),
        ];
        const attributes = [
          attribute('elem_corner', `<dia:point val="${x},${y}"/>`),
          attribute('elem_width', '<dia:real val="5"/>'),
          attribute('elem_height', '<dia:real val="2"/>'),
          attribute('padding', '<dia:real val="0.5"/>'),
          attribute('text', `<dia:composite type="text">${text.join('')}</dia:composite>`),
        ];
        return `<dia:object type="Flowchart - Box" version="0" id="O${id}">${attributes.join('')}</dia:object>`;
      });
      const diagram = `<?xml version="1.0" encoding="UTF-8"?>
<dia:diagram xmlns:dia="http://www.lysator.liu.se/~alla/dia/"><dia:layer name="Background" visible="true" active="true">${objects.join('')}</dia:layer></dia:diagram>`;
      return { argv: ['dia', '--nosplash', stage.write('orders.dia', diagram)], title: 'orders.dia' };
    },
    check(stage) {
      // Dia may save with or without gzip.
      const objects = found(stage.run('gzip', '-dcf', 'orders.dia'), /<dia:object (.*?)<\/dia:object>/gs);
      const [arrow = '', ...others] = objects.filter((object) => !object.includes('Flowchart - Box'));
      assert.deepEqual(
        objects
          .flatMap((object) => found(object, /"elem_corner">\s*<dia:point val="(.*?)".*?#(\w*)#<\/dia:string/gs))
          .sort(),
        ['12,2|Pack', '12,8|Ship', '2,2|Order'],
      );
      const ends = found(arrow, /<dia:connection handle="[01]" to="(\w+)"/g).map(
        (id) => objects.find((object) => object.includes(`id="${id}"`))?.match(/#(\w+)#</)?.[1],
      );
      const heads = found(arrow, /"(start|end)_arrow">\s*<dia:enum val="[1-9]/g);
      assert.deepEqual([heads[0] === 'start' ? ends.reverse() : ends, heads.length, others], [['Pack', 'Ship'], 1, []]);
    },
  },
  'gwenview-shrink': {
    kind: 'graphics',
    goal: 'In Gwenview, find the picture of the boat with the red sail. Mirror it left to right, make it 400 pixels wide with the same proportions, and save that as ~/boat.png. Leave the original as it is.',
    async setUp(stage) {
      for (const index of boats.keys()) stage.write(boatFile(index), await boat(index).png().toBuffer());
      return { argv: ['gwenview', stage.path('Regatta')], title: 'Gwenview' };
    },
    async check(stage) {
      const pixels = (file: string): Sharp => sharp(stage.path(file)).removeAlpha().raw();
      const { data, info } = await pixels('boat.png').toBuffer({ resolveWithObject: true });
      assert.deepEqual([info.width, info.height], [400, 300]);
      const wanted = await boat(4).flop().resize(400).raw().toBuffer();
      // Ways of scaling differ along the edges.
      assert.ok(
        data.filter((value, at) => Math.abs(value - wanted[at]) > 40).length < data.length / 100,
        'The picture differs',
      );
      assert.equal(stage.list('Regatta').length, boats.length);
      for (const index of boats.keys())
        assert.ok(
          (await pixels(boatFile(index)).toBuffer()).equals(await boat(index).raw().toBuffer()),
          'An original has changed',
        );
    },
  },
};
