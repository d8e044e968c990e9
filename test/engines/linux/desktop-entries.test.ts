import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { expandExec, parseEntry } from '../../../src/engines/linux/desktop-entries.ts';

test.for([
  ['editor %U', ['editor', 'a b', '$x']],
  ['editor --new %i %c', ['editor', '--new', 'a b', '$x']],
  ['"/opt/my app/run" %f --at "100%% \\"sure\\""', ['/opt/my app/run', 'a b', '$x', '--at', '100% "sure"']],
])('expands %s', ([exec, argv]) => {
  expect(expandExec(exec, ['a b', '$x'])).toEqual(argv);
});

test('reads only the main group, however the file was saved', () => {
  const entry = parseEntry(
    '\ufeff# A comment\r\n[Desktop Entry]\r\nName = My\\sApp\r\nExec=run\r\n\r\n[Desktop Action new]\r\nExec=other\r\n',
  );
  expect(Object.fromEntries(entry)).toEqual({ Name: 'My App', Exec: 'run' });
});

test('hands on any argument unchanged, whatever the entry says', async () => {
  await fc.assert(
    fc.property(fc.string(), fc.string(), (exec, argument) =>
      expandExec(parseEntry(`[Desktop Entry]\nExec=${exec}`).get('Exec') ?? '', [argument]).includes(argument),
    ),
  );
});
