// Documents, pictures, databases and sites that several tasks start from.
import sharp from 'sharp';
import type { Program, Stage } from '../stage.ts';

export const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index + 1);

const FIRST_NAMES = ['Ada', 'Bruno', 'Chiara', 'Dmitri', 'Elif', 'Farid', 'Greta', 'Hugo', 'Ines', 'Jonas', 'Keiko'];
const LAST_NAMES = [
  'Alder',
  'Birch',
  'Cedar',
  'Elm',
  'Fir',
  'Hazel',
  'Larch',
  'Maple',
  'Oak',
  'Pine',
  'Rowan',
  'Spruce',
  'Yew',
];
const CITIES = ['Lyon', 'Porto', 'Graz', 'Turku', 'Gdansk', 'Leeds', 'Bergen'];

/** Sample records. The first 143 names differ. */
export const nameOf = (number: number): string => `${FIRST_NAMES[number % 11]} ${LAST_NAMES[number % 13]}`;
export const cityOf = (number: number): string => CITIES[number % 7];
export const amountOf = (number: number): number => 100 + ((number * 379) % 887);

export function officeDocument(type: 'text' | 'presentation' | 'spreadsheet', body: string): string {
  const spaces = {
    office: 'office',
    text: 'text',
    table: 'table',
    draw: 'drawing',
    presentation: 'presentation',
    svg: 'svg-compatible',
  };
  const declarations = Object.entries(spaces).map(
    ([prefix, name]) => `xmlns:${prefix}="urn:oasis:names:tc:opendocument:xmlns:${name}:1.0"`,
  );
  return `<?xml version="1.0" encoding="UTF-8"?>
<office:document ${declarations.join(' ')} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.${type}">
<office:body><office:${type}>${body}</office:${type}></office:body></office:document>`;
}

export const paragraphs = (...lines: string[]): string => lines.map((line) => `<text:p>${line}</text:p>`).join('');

/** Opens a file in LibreOffice, without the tip of the day. */
export function libreOffice(stage: Stage, file: string): Program {
  const item = (path: string, name: string, value: string): string =>
    `<item oor:path="/org.openoffice.${path}"><prop oor:name="${name}" oor:op="fuse"><value>${value}</value></prop></item>`;
  const items = [
    item('Office.Common/Misc', 'ShowTipOfTheDay', 'false'),
    item('Office.Linguistic/General', 'UILocale', 'en-US'),
  ];
  stage.write(
    '.config/libreoffice/4/user/registrymodifications.xcu',
    `<oor:items xmlns:oor="http://openoffice.org/2001/registry">${items.join('')}</oor:items>`,
  );
  return { argv: ['soffice', '--norestore', '--nologo', stage.path(file)], title: file };
}

export function gnumeric(stage: Stage, name: string, rows: (string | number)[][]): Program {
  stage.write('source.csv', rows.map((row) => row.join(',')).join('\n'));
  stage.run('ssconvert', 'source.csv', `${name}.gnumeric`);
  return { argv: ['gnumeric', '--no-splash', stage.path(`${name}.gnumeric`)], title: name };
}

export function gnumericRows(stage: Stage, name: string): string[][] {
  const csv = stage.run('ssconvert', '-T', 'Gnumeric_stf:stf_csv', `${name}.gnumeric`, 'fd://1');
  return csv.split('\n').map((line) => line.replaceAll('"', '').split(','));
}

/** A 640×480 picture that is blue, but red in its top left quarter. */
export async function writePicture(stage: Stage, file: string): Promise<string> {
  const svg =
    '<svg width="640" height="480"><rect width="640" height="480" fill="#00f"/><rect width="320" height="240" fill="#f00"/></svg>';
  return stage.write(file, await sharp(Buffer.from(svg)).removeAlpha().png().toBuffer());
}

/** The size of such a picture, and the corner that is red, as in `640x480 top left`. */
export async function describePicture(stage: Stage, file: string): Promise<string> {
  const { data, info } = await sharp(stage.path(file)).raw().toBuffer({ resolveWithObject: true });
  const { width, height, channels } = info;
  const corners = {
    'top left': 0,
    'top right': width - 1,
    'bottom left': (height - 1) * width,
    'bottom right': height * width - 1,
  };
  const red = Object.entries(corners).filter(([, pixel]) => data[pixel * channels] > 200);
  return `${width}x${height} ${red.map(([name]) => name).join(', ')}`;
}

export const sql = (stage: Stage, statement: string, file = 'shop.db'): string => stage.run('sqlite3', file, statement);

export function writeCustomers(stage: Stage, count: number): string {
  const rows = range(count).map((id) => `(${id}, '${nameOf(id)}', '${cityOf(id)}', ${amountOf(id)})`);
  sql(
    stage,
    `CREATE TABLE customers (id integer PRIMARY KEY, name text, city text, credit integer); INSERT INTO customers VALUES ${rows.join()}`,
  );
  return stage.path('shop.db');
}

/** Adminer refuses a database without a password, so the page that includes it logs in by itself. */
export function adminer(stage: Stage): Promise<Program> {
  const page = `<?php
if (!isset($_GET['username']) && !isset($_GET['file'])) $_POST['auth'] = ['driver' => 'sqlite', 'server' => '', 'username' => '', 'password' => '', 'db' => '../shop.db'];
function adminer_object() { return new class extends Adminer { function login($name, $password) { return true; } }; }
include '/usr/share/adminer/adminer.php';`;
  stage.write('site/index.php', page);
  return stage.site((port) => ['php', '-S', `127.0.0.1:${port}`, '-t', 'site'], '', 'Adminer');
}

/** A Fossil repository's web interface, with a ticket for each title. */
export function fossil(stage: Stage, tickets: string[], page: string): Promise<Program> {
  stage.run('fossil', 'init', '--project-name', 'Orchard', '-A', 'ada', 'orchard.fossil');
  for (const title of tickets) {
    const fields = { title, status: 'Open', type: 'Code_Defect', severity: 'Minor' };
    stage.run('fossil', 'ticket', 'add', '-R', 'orchard.fossil', ...Object.entries(fields).flat());
  }
  const server = ['fossil', 'server', 'orchard.fossil', '--localhost', '--localauth', '--nojail', '--port'];
  return stage.site((port) => [...server, String(port)], page, 'Orchard');
}

export function gitRepository(stage: Stage, files: string[]): (...args: string[]) => string {
  stage.write('.gitconfig', '[user]\nname = Ada\nemail = ada@example.org\n[init]\ndefaultBranch = main\n');
  for (const file of files) stage.write(`project/${file}`, `${file}\n`);
  const git = (...args: string[]): string => stage.run('git', '-C', 'project', ...args);
  git('init');
  git('add', '.');
  git('commit', '-m', 'Start the project');
  return git;
}

/** GNOME's and MATE's programs then keep their settings in one text file. */
export const KEYFILE = { env: { GSETTINGS_BACKEND: 'keyfile' }, file: '.config/glib-2.0/settings/keyfile' };

/** The groups of each match, joined by bars. */
export const found = (text: string, pattern: RegExp): string[] =>
  Array.from(text.matchAll(pattern), (match) => match.slice(1).join('|'));

/** The lines of one section of an INI file, sorted. */
export function iniSection(stage: Stage, file: string, name: string): string[] {
  const sections = stage.read(file).split(/^\[/m);
  return found(sections.find((section) => section.startsWith(`${name}]`)) ?? '', /^(.+=.*)/gm).sort();
}

/** Writes files that each hold their own name, so that a check can tell where a moved one came from. */
export function writeNamedFiles(stage: Stage, folder: string, names: readonly string[]): void {
  for (const name of names) stage.write(`${folder}/${name}`, name);
}

export const contentsOf = (stage: Stage, folder: string): Record<string, string> =>
  Object.fromEntries(stage.list(folder).map((name) => [name, stage.read(`${folder}/${name}`)]));

export type Subtitle = readonly [startMs: number, endMs: number, text: string];

/** The text of a SubRip file. */
export function subRip(subtitles: readonly Subtitle[]): string {
  const time = (ms: number): string => new Date(ms).toISOString().slice(11, 23).replace('.', ',');
  return subtitles
    .map(([start, end, text], index) => `${index + 1}\n${time(start)} --> ${time(end)}\n${text}`)
    .join('\n\n');
}
