// The unseen tasks of 30 steps or more.
import assert from 'node:assert/strict';
import type { Task } from '../stage.ts';
import { amountOf, cityOf, nameOf, range } from './materials.ts';
import { gramps, savedPeople, writeFlac } from './unseen-files.ts';
import { djangoAdmin, ORDERS, savedOrders } from './unseen-sites.ts';

const newOrders = range(6).map((number) =>
  [
    nameOf(number * 17),
    cityOf(number * 2),
    number % 2 ? 'paid' : 'new',
    amountOf(number + 200),
    `2025-04-1${number}`,
    Number(number % 3 === 0),
  ].join('|'),
);
const relatives = [1, 2, 3, 4, 6, 7, 9].map(
  (number) => `${nameOf(number).replace(' ', '|')}|${number % 2 ? 'male' : 'female'}`,
);
const songs = [
  'Low Tide',
  'Paper Boats',
  'Northbound',
  'Café Nocturne',
  'Salt and Rust',
  'The Long Pier',
  'Fog Bell',
  'Home by Six',
];

export const LONG_TASKS: Record<string, Task> = {
  'django-orders': {
    kind: 'long',
    goal: `In Django's administration, add these orders (customer|city|state|total|due|1 if express): ${newOrders.join('; ')}`,
    setUp: djangoAdmin,
    check: (stage) => assert.deepEqual(savedOrders(stage).sort(), [...ORDERS, ...newOrders].sort()),
  },
  'gramps-people': {
    kind: 'long',
    goal: `In Gramps, add these people (given name|surname|gender) to the family tree, without import: ${relatives.join('; ')}`,
    setUp: gramps,
    check: (stage) => assert.deepEqual(savedPeople(stage).sort(), ['Ada|Alder|female', ...relatives].sort()),
  },
  'kid3-album': {
    kind: 'long',
    goal: `In Kid3, give all eight files the artist "Harbour Lights" and the album "Slack Water". In the order of their names, give them the track numbers 1 to 8 and these titles: ${songs.join('; ')}. Save, and keep the files' names.`,
    setUp(stage) {
      for (const number of range(8)) writeFlac(stage, `Album/audio${number}.flac`);
      return { argv: ['kid3-qt', stage.path('Album')], title: 'Kid3' };
    },
    check(stage) {
      for (const [index, title] of songs.entries()) {
        const tags = stage
          .run('metaflac', '--export-tags-to=-', `Album/audio${index + 1}.flac`)
          .replace(/(?<=TRACKNUMBER=)0+/, '');
        assert.deepEqual(tags.split('\n').sort(), [
          'ALBUM=Slack Water',
          'ARTIST=Harbour Lights',
          'DATE=2019',
          `TITLE=${title}`,
          `TRACKNUMBER=${index + 1}`,
        ]);
      }
    },
  },
};
