import * as fc from 'fast-check';
import Papa from 'papaparse';
import { expect, test } from 'vitest';
import { csvLine } from '../../src/scripting/rows/report.ts';
import { readTable } from '../../src/scripting/rows/table.ts';

const cellsOf = (content, options) => readTable(Buffer.from(content), options).rows.map(({ cells }) => cells);
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
const ROWS = [
  { id: '007', name: 'Löwe, Ada', price: '1,50' },
  { id: '1e5', name: '', price: '2,00' },
];
const SEMICOLONS = 'id;name;price\n007;Löwe, Ada;1,50\n1e5;;2,00\n';
const TABS = SEMICOLONS.replaceAll(';', '\t');

test.for([
  ['commas', 'id,name,price\n007,"Löwe, Ada","1,50"\n1e5,,"2,00"'],
  ['semicolons beside decimal commas', SEMICOLONS],
  ['a byte-order mark and CRLF', `\uFEFF${SEMICOLONS.replaceAll('\n', '\r\n')}`],
  ['mixed line ends', SEMICOLONS.replace('\n', '\r\n').replace('50\n', '50\r')],
  ['UTF-16 with tabs', utf16(TABS)],
  ['big-endian UTF-16', utf16(TABS).swap16()],
  ['a sep line', `sep=|\n${SEMICOLONS.replaceAll(';', '|')}`],
  ['a title', `Vendors, as of May\n\n${SEMICOLONS}`],
  ['a title that Excel has padded', `Vendors;;\nExported:;3 May;\n;;\n${SEMICOLONS}`],
  ['empty rows and columns', ';id;name;price;\n;;;;\n;007;Löwe, Ada;1,50;\n\n;1e5;;2,00;\n;;;;\n'],
  ['spaces around headings', SEMICOLONS.replace('id;name', ' id ; name')],
  ['a space after each separator', SEMICOLONS.replaceAll(';', '; ')],
  ['spaces before quotes', '"id", "name", "price"\n007, "Löwe, Ada", "1,50"\n1e5, "", "2,00"\n'],
  ['spaces before quotes that were not needed', 'id; name; price\n007; "Löwe, Ada"; 1,50\n1e5; ; 2,00\n'],
  ['headings that come again', SEMICOLONS.replace('1e5', 'id;name;price\n1e5')],
])('a file with %s', ([, content]) => {
  expect(cellsOf(content)).toEqual(ROWS);
});

test('rows are numbered as in a spreadsheet, even after a cell of several lines', () => {
  expect(readTable(Buffer.from('Title\n\na,b\n"1\r\n2",3\n\n4,5\n')).rows).toEqual([
    { number: 4, cells: { a: '1\n2', b: '3' } },
    { number: 6, cells: { a: '4', b: '5' } },
  ]);
});

test('one column, and what the options name', () => {
  expect(cellsOf('id\n01\n02\n')).toEqual([{ id: '01' }, { id: '02' }]);
  expect(cellsOf(Buffer.from('name\nL\xf6we\n', 'latin1'), { encoding: 'windows-1252' })).toEqual([{ name: 'Löwe' }]);
  expect(cellsOf('name\nDoe, Jo\n', { separator: ';' })).toEqual([{ name: 'Doe, Jo' }]);
  expect(cellsOf('x,y\na,b\n1,2\n', { header: 2 })).toEqual([{ a: '1', b: '2' }]);
});

test.for([
  [Buffer.from('name\nL\xf6we\n', 'latin1'), /not UTF-8.*--encoding/],
  [Buffer.from('a\tb\n1\t2', 'utf16le'), /line 1 has a NUL/],
  ['PK\x03\x04', /workbook/],
  ['', /empty/],
  ['a,b\n', /no rows/],
  ['a,b\n1,2\n3,"4\n5,6\n', /row 3 has a quote that is not closed/],
  ['a,b\n1,2\n3,4,5\n6,7\n', /row 3 has 3 cells/],
  ['a,b,c\n1,2,3\nPrinted in May\n', /row 3 has 1 cell/],
  ['a,b,c\n1,x,3\nTotal,,3\n', /row 3 seems to hold totals/],
  ['a,b,c\n,(kg),€\n1,2,3\n', /row 2 seems to hold units/],
  ['a,b,a\n1,2,3\n', /heading "a" twice/],
])('bad file %# is refused with its cause', ([content, cause]) => {
  expect(() => cellsOf(content)).toThrow(cause);
});

test('any cells come back as they were written', () => {
  const cell = fc.string({ unit: fc.constantFrom(...'ab0é ,;|"\t\n='), maxLength: 8 });
  const rows = fc.array(fc.record({ first: cell.map((text) => `x${text}`), second: cell, third: cell }), {
    minLength: 1,
  });
  const property = fc.property(rows, fc.constantFrom(',', ';', '\t'), (written, delimiter) => {
    expect(cellsOf(Papa.unparse(written, { delimiter }))).toEqual(written.map((row) => ({ ...row })));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a cell of the report stays text in a spreadsheet', () => {
  const [cells] = Papa.parse(csvLine(['=1+1', ' @x', '-2\n+3', '007', '4111111111111111', '1e5', '42', 'a,"b"'])).data;
  expect(cells).toEqual(["'=1+1", "' @x", "'-2\n+3", "'007", "'4111111111111111", "'1e5", '42', 'a,"b"']);
});
