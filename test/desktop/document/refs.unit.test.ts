import { expect, test } from 'vitest';
import { useVirtualClock } from '../../memory/clock.ts';
import { field } from '../../memory/screen.ts';
import { startInMemory } from '../../memory/server.ts';

useVirtualClock();

/** Its program makes a paragraph anew once that has scrolled out of view, as LibreOffice Writer does. */
async function openDocument(onRemade = () => undefined) {
  const { screen, call } = startInMemory();
  const paragraphs = Array.from({ length: 24 }, (_, at) =>
    field('', 300, 34 * at, { value: `Clause ${at}`, states: ['multiline'] }),
  );
  const window = screen.open('Contract', paragraphs);
  const paint = screen.paint.bind(screen);
  screen.paint = (frame) => {
    for (const paragraph of paragraphs.filter(({ box }) => box.y + box.height < window.scrollTop)) {
      paragraph.id += "'";
      onRemade(paragraph);
    }
    paint(frame);
  };
  const refOf = async (text) => (await call('da_snapshot')).items.find(({ value }) => value === text).ref;
  return { call, refOf, ref: await refOf('Clause 1') };
}

test('refs outlast the scrolling that reads their document', async () => {
  const { call, refOf, ref } = await openDocument();
  expect((await call('da_read')).text).toContain('Clause 23');
  expect((await call('da_element', { action: 'read', ref })).data?.value).toBe('Clause 1');
  expect(await refOf('Clause 1')).toBe(ref);
});

test('a ref is stale if the document shows anything else afterwards', async () => {
  const { call, ref } = await openDocument((paragraph) => {
    if (paragraph.value === 'Clause 0') paragraph.value = 'Preamble';
  });
  await call('da_read');
  expect((await call('da_element', { action: 'read', ref })).code).toBe('STALE');
});
