// Only the program's own reaction confirms a press on a control of its tree.
import { expect, test } from 'vitest';
import { useVirtualClock } from '../memory/clock.ts';
import { widget } from '../memory/screen.ts';
import { startInMemory } from '../memory/server.ts';

useVirtualClock();

test('a press that falls back to a click is not confirmed by the button that the pointer has left', async () => {
  const { screen, call } = startInMemory();
  screen.open('Form', [
    widget('button', 'Back', 20, 20, { hasHover: true }),
    widget('button', 'Next', 300, 20, { needsClick: true }),
  ]);
  screen.pointer = { x: 50, y: 33 };
  const { data } = await call('da_element', { action: 'press', name: 'Next' });
  expect(data).toMatchObject({ by: 'input', confirmed: false });
});

test('a press through the tree is not confirmed by a spinner that was turning before it', async () => {
  const { screen, call } = startInMemory();
  const [spinner, status] = [widget('progress', '', 600, 500, { value: '' }), widget('label', 'Ready', 20, 100)];
  const send = widget('button', 'Send', 300, 20, { onPress: () => (status.name = 'Sent') });
  screen.open('Form', [spinner, status, widget('button', 'Next', 20, 20), send]);
  const paint = screen.paint.bind(screen);
  screen.paint = (frame) => {
    spinner.value += '.';
    paint(frame);
  };
  const isConfirmed = async (name) => (await call('da_element', { action: 'press', name })).data.confirmed;
  const answers = [];
  for (const name of ['Next', 'Next', 'Next', 'Next', 'Send']) answers.push(await isConfirmed(name));
  expect(answers).toEqual([false, false, false, false, true]);
});

test("a press is confirmed by its own program's title, and not by another's", async () => {
  const { screen, call } = startInMemory();
  const terminal = screen.open('Working', []);
  const form = screen.open('Form', [
    widget('button', 'Next', 20, 20, { onPress: () => (terminal.title += '.') }),
    widget('button', 'Save', 300, 20, { onPress: () => (form.title = 'Saved') }),
  ]);
  const isConfirmed = async (name) => (await call('da_element', { action: 'press', name })).data.confirmed;
  expect([await isConfirmed('Next'), await isConfirmed('Save')]).toEqual([false, true]);
});
