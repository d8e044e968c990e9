import { expect, test } from 'vitest';
import { useVirtualClock } from '../memory/clock.ts';
import { widget } from '../memory/screen.ts';
import { startInMemory } from '../memory/server.ts';

useVirtualClock();

const PRESS = { action: 'press', name: 'Import', observe: 'changes' };

/** A window whose button draws `steps` large changes, one at each capture, beside a video that never ends. */
function stage({ steps, isPlaying = true }) {
  const { screen, call } = startInMemory();
  const video = widget('canvas', '', 400, 200, { width: 320, height: 240, isIcon: true, value: 0 });
  const status = widget('label', 'Ready', 20, 100, { width: 250, height: 200 });
  let left = 0;
  const button = widget('button', 'Import', 20, 20, { onPress: () => (left = steps) });
  screen.open('Importer', [button, status], { area: { x: 0, y: 0, width: 380, height: 600 } });
  const [importer] = screen.windows;
  screen.open('Player', [{ ...video, box: { ...video.box, x: 0 } }], {
    area: { x: 400, y: 0, width: 400, height: 600 },
  });
  const [player] = screen.windows;
  screen.raise(importer);
  const paint = screen.paint.bind(screen);
  screen.paint = (frame) => {
    if (isPlaying) player.widgets[0].value++;
    if (left > 0) status.name = --left > 0 ? `${left} rows to go` : 'Finished';
    paint(frame);
  };
  return { call, stopVideo: () => (isPlaying = false), startVideo: () => (isPlaying = true) };
}

test('observe waits for the reaction, and not for a video that was playing before', async () => {
  const { text } = await stage({ steps: 25 }).call('da_element', PRESS);
  expect(text).toContain('"Finished"');
  expect(text).toMatch(/Still moving, as before the action: .*320x240/);
  expect(text).not.toContain('Still changing');
});

test('what moves only after the action is waited for, but holds up no further action', async () => {
  const { call, startVideo, stopVideo } = stage({ steps: 1, isPlaying: false });
  await call('da_move_mouse', { x: 1, y: 1 });
  startVideo();
  expect((await call('da_element', PRESS)).text).toContain('Still changing');
  expect((await call('da_element', PRESS)).text).toContain('Still moving');
  expect((await call('da_wait_for_idle', { quietMs: 100, timeoutMs: 200 })).code).toBe('TIMEOUT');
  stopVideo();
  expect((await call('da_element', PRESS)).text).not.toContain('Still');
});
