// The unseen tasks of 30 steps or more.
import assert from 'node:assert/strict';
import type { Task } from '../stage.ts';
import { cityOf, found, KEYFILE, nameOf, type Subtitle, subRip } from './materials.ts';
import { ISSUES, type Issue, redmine, savedIssues } from './unseen-sites.ts';

const newIssues: Issue[] = [
  'Add gift cards',
  'Coupon is counted twice',
  'Help with a refund',
  'Show delivery times',
  'Basket empties on login',
  'Question about invoices',
].map((subject, index) => ({
  subject,
  tracker: ['Feature', 'Bug', 'Support'][index % 3],
  status: 'New',
  priority: ['Low', 'Urgent', 'Normal', 'High'][index % 4],
  assignee: nameOf(1 + ((index * 3) % 4)),
  // Redmine refuses a due date before the start, which is today.
  due: `${new Date().getFullYear() + 1}-0${index + 2}-1${index}`,
}));

const BOOK_FIELDS = ['title', 'author', 'publisher', 'pub_year', 'pages'];
const [ownedBook, ...newBooks] = [
  'Winter Bees',
  'The Salt Road',
  'Maps of Nowhere',
  'Small Engines',
  'Bread at Home',
  'Letters from Graz',
  'Night Trains',
].map((title, index) => [title, nameOf(index * 5 + 3), `${cityOf(index)} Press`, 1987 + index * 5, 148 + index * 37]);

const opening: Subtitle = [1000, 3000, 'Today we bake bread.'];
const captions = [
  'Weigh the flour.',
  'Add water and salt.',
  'Knead for ten minutes.',
  'Let it rest overnight.',
  'Shape the loaf.',
  'Heat the oven well.',
  'Bake until it is brown.',
].map((text, index): Subtitle => [5000 + index * 7000, 7500 + index * 7000 + (index % 3) * 1000, text]);

export const LONG_TASKS: Record<string, Task> = {
  'redmine-issues': {
    kind: 'long',
    goal: `In Redmine, add these issues to the project (tracker|subject|priority|assignee|due date), without import: ${newIssues.map(({ tracker, subject, priority, assignee, due }) => [tracker, subject, priority, assignee, due].join('|')).join('; ')}`,
    setUp: redmine,
    check: (stage) => assert.deepEqual(new Set(savedIssues(stage)), new Set([...ISSUES, ...newIssues])),
  },
  'tellico-books': {
    kind: 'long',
    goal: `In Tellico, add these books (title|author|publisher|publication year|pages), without import, and save: ${newBooks.map((book) => book.join('|')).join('; ')}`,
    setUp(stage) {
      const entry = BOOK_FIELDS.map((field, index) => {
        const element = `<${field}>${ownedBook[index]}</${field}>`;
        return field === 'author' ? `<authors>${element}</authors>` : element;
      });
      const collection = `<?xml version="1.0" encoding="UTF-8"?>
<tellico xmlns="http://periapsis.org/tellico/" syntaxVersion="11"><collection title="Books" type="2"><fields><field name="_default"/></fields><entry id="1">${entry.join('')}</entry></collection></tellico>`;
      stage.write('tellico.xml', collection);
      stage.run('zip', '-m', 'books.tc', 'tellico.xml');
      stage.write('.config/tellicorc', '[TipOfDay]\nRunOnStart=false\n');
      // Its built-in browser refuses to run as root with its sandbox.
      const env = process.getuid?.() === 0 ? { QTWEBENGINE_DISABLE_SANDBOX: '1' } : undefined;
      return { argv: ['tellico', stage.path('books.tc')], title: 'books.tc', env };
    },
    check(stage) {
      const entries = found(stage.run('unzip', '-p', 'books.tc', 'tellico.xml'), /<entry .*?>(.*?)<\/entry>/gs);
      assert.deepEqual(
        entries.map((entry) => found(entry, /<(?!id>|year>|month>|day>)(\w+)>([^<\n]+)</g).sort()).sort(),
        [ownedBook, ...newBooks]
          .map((book) => BOOK_FIELDS.map((field, index) => `${field}|${book[index]}`).sort())
          .sort(),
      );
    },
  },
  'gaupol-captions': {
    kind: 'long',
    goal: `In Gaupol, add these subtitles after the one that is there (start in seconds|end in seconds|text), and save: ${captions.map(([start, end, text]) => [start / 1000, end / 1000, text].join('|')).join('; ')}`,
    setUp: (stage) => ({
      argv: ['gaupol', stage.write('bread.srt', subRip([opening]))],
      title: 'bread.srt',
      env: KEYFILE.env,
    }),
    check: (stage) => assert.equal(stage.read('bread.srt').trim(), subRip([opening, ...captions])),
  },
};
