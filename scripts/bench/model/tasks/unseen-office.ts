// The unseen tasks in office programs.
import assert from 'node:assert/strict';
import type { Task } from '../stage.ts';
import { amountOf, cityOf, found, nameOf, officeDocument, paragraphs, range } from './materials.ts';

const invitation = [
  'Summer Party',
  'Dear neighbours, our yearly party is on the first Saturday of July, from four in the afternoon.',
  'Cars can be left behind the school, whose gate stays open until midnight.',
  'Please bring your own plate and glass. There will be a grill, and a table for salads and cakes.',
  'If it rains, we move to the church hall. Tell Greta by 20 June how many of you will come.',
];

const notebook: Record<string, string[]> = {
  Inbox: ['Dentist', 'Boiler service', 'Book club'],
  Car: ['Tyres', 'Service'],
  House: ['Insurance', 'Meter readings'],
  Travel: ['Packing list', 'Porto'],
};
const noteOf = (name: string): string => `Notes on ${name.toLowerCase()}.`;

const expenses = range(18).map((number) => [nameOf(number), cityOf(number), amountOf(number)]);
const HEADINGS = ['Name', 'Trip', 'Amount'];

export const OFFICE_TASKS: Record<string, Task> = {
  'focuswriter-invitation': {
    kind: 'office',
    goal: 'In FocusWriter, centre the title, make the words "20 June" bold, remove the paragraph about parking, and save.',
    setUp(stage) {
      // It would hide its menus until the pointer comes near them.
      stage.write('.config/GottCode/FocusWriter.conf', '[View]\nAlwaysShowHeader=true\nAlwaysShowFooter=true\n');
      const file = stage.write('party.fodt', officeDocument('text', paragraphs(...invitation)));
      return { argv: ['focuswriter', file], title: 'FocusWriter' };
    },
    check(stage) {
      const saved = stage.read('party.fodt');
      const marked = saved.replaceAll(/<text:(p|span) text:style-name="(\w+)">/g, (_, tag: string, name: string) => {
        const [style = ''] = found(saved, new RegExp(`<style:style style:name="${name}"(.*?)</style:style>`, 'gs'));
        const looks = found(style, /"(center|right|end|justify|bold|italic|solid)"/g);
        return `<text:${tag}>${looks.map((look) => `[${look}]`).join('')}`;
      });
      assert.deepEqual(
        found(marked, /<text:p\b[^>]*?(?:\/>|>(.*?)<\/text:p>)/gs).map((line) =>
          line.replaceAll('</text:span>', '[end]').replaceAll(/<.*?>/g, ''),
        ),
        invitation
          .with(0, `[center]${invitation[0]}`)
          .with(4, invitation[4].replace('20 June', '[bold]20 June[end]'))
          .toSpliced(2, 1),
      );
    },
  },
  'cherrytree-file-note': {
    kind: 'office',
    goal: 'In CherryTree, move the note "Boiler service" from Inbox into House, add a last line "Next visit: 12 March" to its text, and save.',
    setUp(stage) {
      let id = 0;
      const node = (name: string, children: string[] = []): string =>
        `<node name="${name}" unique_id="${++id}" prog_lang="custom-colors"><rich_text>${noteOf(name)}</rich_text>${children.map((child) => node(child)).join('')}</node>`;
      const nodes = Object.entries(notebook).map(([name, children]) => node(name, children));
      const file = stage.write(
        'home.ctd',
        `<?xml version="1.0" encoding="UTF-8"?><cherrytree>${nodes.join('')}</cherrytree>`,
      );
      return { argv: ['cherrytree', file], title: 'home.ctd' };
    },
    check(stage) {
      const path: string[] = [];
      const notes: string[] = [];
      for (const [, name, text] of stage
        .read('home.ctd')
        .matchAll(/<node [^>]*?name="(.*?)".*?>(.*?)(?=<\/?node)|<\/node>/gs)) {
        if (name) notes.push(`${[...path, name].join('/')}: ${text.replaceAll(/<.*?>/g, '').trim()}`);
        if (name) path.push(name);
        else path.pop();
      }
      const wanted = Object.entries(notebook).flatMap(([parent, children]) => [
        `${parent}: ${noteOf(parent)}`,
        ...children.map((name) =>
          name === 'Boiler service'
            ? `House/${name}: ${noteOf(name)}\nNext visit: 12 March`
            : `${parent}/${name}: ${noteOf(name)}`,
        ),
      ]);
      assert.deepEqual(notes.sort(), wanted.sort());
    },
  },
  'calligra-expenses': {
    kind: 'office',
    goal: `In Calligra Sheets, correct the amount of ${nameOf(12)} to 480. In the row right below the last one, put "Total" in column A and a formula for the sum of the amounts in column C. Save, and answer with the total.`,
    setUp(stage) {
      const cell = (value: string | number): string => {
        const type = typeof value === 'number' ? `"float" office:value="${value}"` : '"string"';
        return `<table:table-cell office:value-type=${type}>${paragraphs(String(value))}</table:table-cell>`;
      };
      const rows = [HEADINGS, ...expenses].map((row) => `<table:table-row>${row.map(cell).join('')}</table:table-row>`);
      const document = officeDocument('spreadsheet', `<table:table table:name="Trips">${rows.join('')}</table:table>`);
      const type = 'application/vnd.oasis.opendocument.spreadsheet';
      const parts = {
        mimetype: type,
        'content.xml': document.replaceAll(/office:document\b/g, 'office:document-content'),
        'META-INF/manifest.xml': `<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"><manifest:file-entry manifest:full-path="/" manifest:media-type="${type}"/></manifest:manifest>`,
      };
      for (const [name, content] of Object.entries(parts)) stage.write(name, content);
      stage.run('zip', '-0Xm', 'expenses.ods', ...Object.keys(parts));
      return { argv: ['calligrasheets', stage.path('expenses.ods')], title: 'expenses.ods' };
    },
    check(stage, answer) {
      const content = stage.run('unzip', '-p', 'expenses.ods', 'content.xml');
      const wanted = expenses.with(11, expenses[11].with(2, 480));
      const total = wanted.reduce((sum, row) => sum + Number(row[2]), 0);
      assert.deepEqual(
        found(content, /<table:table-row(.*?)<\/table:table-row>/gs)
          .map((row) => found(row, /<text:p>(.*?)</g).join('|'))
          .join('\n')
          .trimEnd(),
        [HEADINGS, ...wanted, ['Total', total]].map((row) => row.join('|')).join('\n'),
      );
      assert.match(
        content,
        /Total<\/text:p>\s*<\/table:table-cell>\s*<table:table-cell[^>]*\/>\s*<table:table-cell[^>]*formula="[^"]*\.\$?C/,
      );
      assert.ok(answer.replaceAll(',', '').includes(String(total)), 'The answer lacks the total');
    },
  },
};
