// A VNC viewer passes each key on to another desktop, which must then find a key for it too.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startBoth } from '../../desktops/fixtures.ts';
import { openProgram } from './stage.ts';
import { startWithPerson } from './viewer.ts';

async function stage() {
  const { desktop: remote } = await startWithPerson();
  const program = await openProgram(remote, "show('Remote')");
  const { desktop, agent } = await startBoth({ width: 1400, height: 900 });
  const argv = ['vncviewer', '-Log=*:stderr:100', '-Shared', '-RemoteResize=0', join(remote.home, 'vnc')];
  let log = '';
  desktop.open(argv, { stdio: ['ignore', 'ignore', 'pipe'] }).stderr.on('data', (chunk) => {
    log += chunk;
  });
  await agent.call('da_wait_for_window', { window: ' - TigerVNC', timeoutMs: 60_000 });
  return {
    type: (text) => agent.call('da_type', { window: ' - TigerVNC', text }),
    received: () => program.log().at(-1),
    // The viewer logs a character's keysym, which is its code point plus 0x1000000.
    passedOn: () => [...log.matchAll(/Key pressed:[^(]*\(0x100(\w{4})\)/g)].map(([, hex]) => Number.parseInt(hex, 16)),
  };
}

// A viewer that loads its layout just as that changes would drop them all, so this runs several times.
test('characters that neither layout has arrive on the other desktop', { repeats: 7 }, async () => {
  const { type, received } = await stage();
  // TigerVNC's server forgets a key that it lends for the very first character, so that one is in its layout.
  const text = 'A Grüße <Émile> 5 € Привет 日本 😀';
  await type(text);
  await expect.poll(received).toBe(text);
});

test('the viewer passes on more different characters than there are keys to lend', async () => {
  const { type, passedOn } = await stage();
  const codePoints = Array.from({ length: 90 }, (_, index) => 0x4e00 + index);
  await type(String.fromCodePoint(...codePoints));
  await expect.poll(passedOn).toEqual(codePoints);
});
