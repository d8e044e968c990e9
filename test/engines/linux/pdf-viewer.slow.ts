// Evince tells the text of its pages only through the pages themselves, and nothing of what its fields hold.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startAgent, startDesktop } from '../../desktops/fixtures.ts';

/** A form, two blank pages, and a page of text. A viewer rebuilds the index that this leaves out. */
function form(): string {
  const page = (more: string) =>
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 400]/Resources<</Font<</Helv 3 0 R>>>>${more}>>`;
  const text = (line: string) => {
    const stream = `BT /Helv 14 Tf 30 327 Td (${line}) Tj ET`;
    return `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`;
  };
  const objects = [
    '<</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[10 0 R]/NeedAppearances true/DR<</Font<</Helv 3 0 R>>>>>>>>',
    '<</Type/Pages/Kids[4 0 R 5 0 R 6 0 R 7 0 R]/Count 4>>',
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    page('/Contents 8 0 R/Annots[10 0 R]'),
    page(''),
    page(''),
    page('/Contents 9 0 R'),
    text('Passenger'),
    text('Ticket 550173'),
    '<</Subtype/Widget/F 4/FT/Tx/T(a)/V(Greta Larch)/DA(/Helv 12 Tf 0 g)/BS<</W 1>>/MK<</BC[0]>>/Rect[130 320 350 342]>>',
  ];
  const body = objects.map((object, at) => `${at + 1} 0 obj\n${object}\nendobj\n`).join('');
  return `%PDF-1.4\n${body}trailer\n<</Size 11/Root 1 0 R>>\n%%EOF\n`;
}

test('reads all pages of a PDF form and its fields, and tells of the pages without text', async () => {
  const desktop = await startDesktop({ width: 1280, height: 900 });
  await desktop.startBus();
  const agent = await startAgent({ env: desktop.env });
  const file = join(desktop.home, 'claim.pdf');
  writeFileSync(file, form());
  desktop.open(['evince', file]);
  await agent.outlineWith('input "Passenger" ="Greta Larch"');
  const { center } = (await agent.call('da_find_text', { text: 'Passenger' })).data;
  await agent.call('da_click', { x: center.x, y: center.y + 100 });
  expect(await agent.outlineWith(/canvas .* focused/)).not.toMatch(/input "Passenger".* focused/);
  const { text } = await agent.call('da_read');
  expect(text).toContain('Passenger\n[Passenger: Greta Larch]\nTicket 550173\n');
  expect(text).toContain('drawn pages or areas (2)');
});
