// The documents and pictures that the unseen tasks start from, and readers for what their programs save.
import sharp, { type Sharp } from 'sharp';
import type { Program, Stage } from '../stage.ts';
import { amountOf, cityOf, nameOf, range, sql } from './materials.ts';

/** The groups of each match, joined by bars. */
export const found = (text: string, pattern: RegExp): string[] =>
  Array.from(text.matchAll(pattern), (match) => match.slice(1).join('|'));

export const WORK_DAY_SECONDS = 8 * 3600;
export const JOBS = 'Survey Permits Demolition Framing Roofing Plumbing Wiring Plaster Tiling Painting'.split(' ');
/** Each job takes two days, and has a worker of its own. */
export const workerOf = (job: number): number => 1 + ((job * 3) % JOBS.length);

export function planner(stage: Stage): Program {
  const each = (line: (id: number) => string): string => range(JOBS.length).map(line).join('\n');
  const start = '20300107T000000Z';
  const file = stage.write(
    'house.planner',
    `<?xml version="1.0"?>
<project name="House" company="" manager="" phase="" project-start="${start}" mrproject-version="2" calendar="1">
<properties/><phases/>
<calendars><day-types><day-type id="0" name="Working" description=""/><day-type id="1" name="Nonworking" description=""/><day-type id="2" name="Use base" description=""/></day-types>
<calendar id="1" name="Default"><default-week mon="0" tue="0" wed="0" thu="0" fri="0" sat="1" sun="1"/>
<overridden-day-types><overridden-day-type id="0"><interval start="0800" end="1600"/></overridden-day-type></overridden-day-types><days/></calendar></calendars>
<tasks>${each((id) => `<task id="${id}" name="${JOBS[id - 1]}" note="" work="${2 * WORK_DAY_SECONDS}" start="${start}" end="20300108T160000Z" percent-complete="0" priority="0" type="normal" scheduling="fixed-work"/>`)}</tasks>
<resource-groups/>
<resources>${each((id) => `<resource id="${id}" name="${nameOf(id)}" short-name="" type="1" units="0" email="" note="" std-rate="0"/>`)}</resources>
<allocations>${each((id) => `<allocation task-id="${id}" resource-id="${workerOf(id)}" units="100"/>`)}</allocations>
</project>`,
  );
  return { argv: ['planner', file], title: 'House' };
}

/** A form of three text fields and two check boxes, with a second page that holds the booking reference. */
export function writeClaimForm(stage: Stage): string {
  const page = (content: number, more = ''): string =>
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 420]/Resources<</Font<</Helv 3 0 R>>>>/Contents ${content} 0 R${more}>>`;
  const text = (...lines: string[]): string => {
    const stream = `BT /Helv 14 Tf 50 TL 40 370 Td ${lines.map((line) => `(${line}) Tj T*`).join(' ')} ET`;
    return `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`;
  };
  const labels = ['Passenger', 'Booking reference', 'For office use', 'Refund as a voucher', 'Refund to my card'];
  const fields = labels.map((label, row) => {
    const [type, right] =
      row < 3 ? ['Tx/DA(/Helv 12 Tf 0 g)', 500] : ['Btn/DA(/ZaDb 0 Tf 0 g)/V/Off/AS/Off/AP<</N<</Yes 13 0 R>>>>', 242];
    return `<</Type/Annot/Subtype/Widget/F 4/T(${label})/TU(${label})/FT/${type}/BS<</W 1>>/MK<</BC[0]/BG[0.9]>>/Rect[220 ${314 - row * 50} ${right} ${336 - row * 50}]>>`;
  });
  const references = `[${fields.map((_, row) => `${row + 8} 0 R`).join(' ')}]`;
  const objects = [
    `<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields${references}/NeedAppearances true/DR<</Font<</Helv 3 0 R>>>>>>>>`,
    '<</Type/Pages/Kids[4 0 R 5 0 R]/Count 2>>',
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>',
    page(6, `/Annots${references}`),
    page(7),
    text('Claim for a delayed journey', ...labels),
    text('Your ticket', 'Lyon to Graz, coach 12, seat 41', 'Ticket number 550173', 'Booking reference KX4792'),
    ...fields,
    '<</Subtype/Form/BBox[0 0 22 22]/Length 14>>\nstream\n5 5 12 12 re f\nendstream',
  ];
  let pdf = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(pdf.length).padStart(10, '0')} 00000 n \n`;
    pdf += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${pdf.length}\n%%EOF\n`;
  return stage.write('claim.pdf', pdf + table + trailer);
}

/** English and French messages. */
export const MESSAGES = Object.entries({ Open: 'Ouvrir', Print: 'Imprimer', Send: 'Envoyer', Copy: 'Copier' }).flatMap(
  ([verb, french]) =>
    Object.entries({
      invoice: 'la facture',
      order: 'la commande',
      list: 'la liste',
      report: 'le rapport',
      quote: 'le devis',
      letter: 'la lettre',
      receipt: 'le reçu',
      contract: 'le contrat',
    }).map(([noun, object]) => [`${verb} the ${noun}`, `${french} ${object}`]),
);

export function poedit(stage: Stage): Program {
  const head = 'msgid ""\nmsgstr "Language: fr\\nContent-Type: text/plain; charset=UTF-8\\n"\n';
  const entries = MESSAGES.map(
    ([english, french], index) =>
      `${index === 9 ? '#, fuzzy\n' : ''}msgid "${english}"\nmsgstr "${index === 28 ? '' : french}"\n`,
  );
  stage.write('.config/poedit/config', 'enable_spellchecking=0\n');
  return { argv: ['poedit', stage.write('fr.po', [head, ...entries].join('\n'))], title: 'fr.po' };
}

export const phoneOf = (number: number): string => `555 0${amountOf(number)}`;

export function osmo(stage: Stage, count: number): Program {
  const records = range(count).map((id) => {
    const [first, last] = nameOf(id).split(' ');
    return `<record><group>None</group><first_name>${first}</first_name><last_name>${last}</last_name><home_city>${cityOf(id)}</home_city><work_phone_1>${phoneOf(id)}</work_phone_1></record>`;
  });
  stage.write(
    '.local/share/osmo/contacts_records.xml',
    `<?xml version="1.0" encoding="utf-8"?>\n<osmo_contacts version="000404"><contacts_records>${records.join('')}</contacts_records></osmo_contacts>`,
  );
  return { argv: ['osmo'], title: 'Osmo' };
}

export const picture = (width: number, height: number, shapes: string): Sharp =>
  sharp(Buffer.from(`<svg width="${width}" height="${height}">${shapes}</svg>`)).removeAlpha();

/** A house on a meadow under a blue sky. */
export const landscape = (number: number): Sharp =>
  picture(
    600,
    400,
    `<rect width="600" height="400" fill="#8cf"/><rect y="260" width="600" height="140" fill="#382"/><circle cx="${560 - number * 35}" cy="70" r="35" fill="#fd0"/>
<path transform="translate(${number * 35})" d="M0 290V190l60-60 60 60v100z" fill="hsl(${number * 30},60%,40%)"/>`,
  );

/** The entities of a DXF drawing, each with its values by group code. */
export function dxfEntities(stage: Stage, file: string): Record<string, string>[] {
  const section = /ENTITIES\s([\s\S]*?)\s+0\s+ENDSEC/.exec(stage.read(file))?.[1] ?? '';
  const entities: Record<string, string>[] = [];
  for (const [, code, value] of section.matchAll(/ *(\d+)\r?\n(.*)\s*/g)) {
    if (code === '0') entities.push({});
    entities[entities.length - 1][code] = value;
  }
  return entities;
}

export function libreCad(stage: Stage): Program {
  const corners = ['0 0', '120 0', '120 80', '0 80'].map((corner) => corner.split(' '));
  const lines = corners.map(([x, y], index) => {
    const [toX, toY] = corners[(index + 1) % 4];
    return `0 LINE 8 0 10 ${x} 20 ${y} 11 ${toX} 21 ${toY}`;
  });
  const file = stage.write(
    'plate.dxf',
    `0 SECTION 2 ENTITIES ${lines.join(' ')} 0 ENDSEC 0 EOF `.replaceAll(' ', '\n'),
  );
  stage.write('.config/LibreCAD/LibreCAD.conf', '[Startup]\nFirstLoad=0\nMaximize=1\n');
  return { argv: ['librecad', file], title: 'plate' };
}

/** Opens a family tree that holds one person. */
export function gramps(stage: Stage): Program {
  stage.write('family.csv', 'Person,Surname,Given,Gender\n[I0000],Alder,Ada,female\n');
  stage.run('gramps', '--create=Family', '--import=family.csv');
  // Otherwise it opens with warnings about optional libraries.
  const quiet = ['gexiv2', 'pil', 'osmgpsmap'].map((name) => `--config=interface.ignore-${name}:True`);
  return { argv: ['gramps', ...quiet, '--open=Family'], title: 'Family - ' };
}

/** Each person's given name, surname and gender, joined by bars. */
export function savedPeople(stage: Stage): string[] {
  const file = stage.list('.gramps').find((name) => name.endsWith('sqlite.db'));
  const gender = "CASE gender WHEN 0 THEN 'female' WHEN 1 THEN 'male' END";
  return sql(stage, `SELECT given_name, surname, ${gender} FROM person`, `.gramps/${file}`).split('\n');
}

/** Writes a second of silence, whose only tag is its year. */
export function writeFlac(stage: Stage, file: string): void {
  const silence = stage.write(`${file}.raw`, Buffer.alloc(16_000));
  const format = ['--endian=little', '--sign=signed', '--channels=1', '--bps=16', '--sample-rate=8000'];
  stage.run('flac', ...format, '--tag=DATE=2019', '--delete-input-file', '-o', file, silence);
}
