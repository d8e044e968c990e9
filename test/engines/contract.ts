// What every engine must do, judged by what a real window receives.
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { locateColour } from '../desktops/fixtures.ts';
import { PAD, TITLE } from '../desktops/witness.ts';

export const ASCII = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => 32 + index));
/** More different characters than a keyboard has spare keys. */
export const FOREIGN = `ÀÉÑÜß Привет Ελλάδα 😀👍🏽 e\u0301 ${String.fromCodePoint(...Array.from({ length: 90 }, (_, index) => 0x4e00 + index * 7))}`;

/**
 * `start` gives `{ agent, witness }`, and passes what must be stopped afterwards through its argument.
 *
 * `lacks` names what the system really cannot do. Where a tool would need it, the refusal is tested instead:
 * - `side buttons`: back and forward
 * - `foreign text`: characters outside the layout
 * - `windows`: listing and focusing, so `start` must leave the focus on the witness
 * - `window areas`, `pids`: windows are listed without these
 */
export function engineContract(name, start, { lacks = [] } = {}) {
  const has = (ability) => !lacks.includes(ability);
  const inWindow = has('windows') ? { window: TITLE } : {};
  const hasAreas = has('windows') && has('window areas');

  describe(name, () => {
    let [agent, witness, pad] = [];
    const started = [];
    /** A point of the pad, in shared coordinates. */
    const on = (x, y) => ({ x: pad.x + (x * pad.width) / PAD.width, y: pad.y + (y * pad.height) / PAD.height });
    const near = (x, y) => ({
      x: expect.toSatisfy((value) => Math.abs(value - x) <= 2),
      y: expect.toSatisfy((value) => Math.abs(value - y) <= 2),
    });
    const received = (...types) => expect.poll(() => witness.events(...types));
    const refused = async (tool, args) => expect((await agent.try(tool, args)).text).toMatch(/^UNSUPPORTED/);

    async function clearField() {
      await agent.call('da_key', { key: 'Ctrl+A', ...inWindow });
      await agent.call('da_key', { key: 'Backspace' });
      await expect.poll(() => witness.text()).toBe('');
    }

    beforeAll(async () => {
      ({ agent, witness } = await start((thing) => started[started.push(thing) - 1]));
      if (has('windows')) {
        await agent.call('da_wait_for_window', { title: TITLE, timeoutMs: 60_000 });
        await agent.call('da_window_focus', { title: TITLE });
      }
      await agent.call('da_wait_for_text', { text: 'Nothing yet', timeoutMs: 60_000 });
      pad = (await locateColour((await agent.call('da_screenshot', { format: 'png' })).image.bytes, PAD.colour)).box;
    });
    afterAll(async () => {
      await agent?.stop();
      for (const thing of started) await thing.stop();
    });
    beforeEach(() => witness.forget());

    test('a screenshot has the size of the primary display', async () => {
      const { displays } = (await agent.call('da_list_displays')).data;
      const { bounds } = displays.find(({ primary }) => primary);
      const { size } = await locateColour((await agent.call('da_screenshot')).image.bytes, PAD.colour);
      expect(bounds).toEqual({ x: 0, y: 0, width: size[0], height: size[1] });
    });

    test('lists the window, focused, around what it shows', async () => {
      if (!has('windows')) return refused('da_window_list');
      const window = (await agent.call('da_window_list')).data.windows.find(({ title }) => title === TITLE);
      expect(window).toMatchObject({ isVisible: true, isFocused: true, pid: has('pids') ? expect.any(Number) : null });
      if (!hasAreas) return;
      expect(pad.x - window.rect.x).toSatisfy((inset) => inset > 0 && inset < 40);
      expect(pad.y - window.rect.y).toSatisfy((inset) => inset > 0 && inset < 80);
    });

    test.for(['left', 'right', 'middle', 'back', 'forward'])(
      'a %s click lands where the screenshot showed',
      async (button) => {
        if (!has('side buttons') && ['back', 'forward'].includes(button))
          return refused('da_click', { ...on(40, 100), button });
        await agent.call('da_click', { ...on(40, 100), button });
        await received('down', 'up').toMatchObject([
          { type: 'down', button, ...near(40, 100) },
          { type: 'up', button },
        ]);
      },
    );

    test('a click in a zoom lands where the zoom showed', async () => {
      const zoom = await agent.call('da_screenshot', {
        region: { x: pad.x - 9, y: pad.y - 7, width: pad.width + 30, height: pad.height + 12 },
        format: 'png',
      });
      const { box } = await locateColour(zoom.image.bytes, PAD.colour);
      await agent.call('da_click', {
        x: box.x + box.width / 3,
        y: box.y + box.height / 3,
        image: /img\S+/.exec(zoom.text)[0],
      });
      await received('down').toMatchObject([near(100, 50)]);
    });

    test('a double click is taken as one', async () => {
      await agent.call('da_double_click', on(250, 20));
      await received('double').toMatchObject([near(250, 20)]);
    });

    test('modifiers are held for their click alone', async () => {
      await agent.call('da_click', { ...on(150, 130), modifiers: ['ctrl', 'shift'] });
      await agent.call('da_click', on(200, 130));
      await received('down').toMatchObject([{ modifiers: ['ctrl', 'shift'] }, { modifiers: [] }]);
    });

    test('the pointer is where it was moved', async () => {
      const { data } = await agent.call('da_move_mouse', { ...on(77, 33), durationMs: 40 });
      expect((await agent.call('da_get_mouse_position')).data).toMatchObject(data);
      await expect.poll(() => witness.events('move').at(-1)).toMatchObject(near(77, 33));
    });

    test('a drag moves in steps between its press and its release', async () => {
      const [from, to] = [on(10, 10), on(280, 140)];
      await agent.call('da_drag', { x1: from.x, y1: from.y, x2: to.x, y2: to.y, durationMs: 400 });
      await received('down', 'up').toMatchObject([near(10, 10), near(280, 140)]);
      expect(witness.events('move').filter(({ x }) => x > 15 && x < 275).length).toBeGreaterThan(1);
    });

    test('a path is one stroke that stays on its line', async () => {
      const points = [on(20, 20), on(200, 20), on(200, 120)].map(({ x, y }) => [x, y]);
      await agent.call('da_draw_path', { points, durationMs: 300 });
      await received('down', 'up').toMatchObject([near(20, 20), near(200, 120)]);
      expect(witness.events('move').filter(({ x, y }) => Math.abs(y - 20) > 2 && Math.abs(x - 200) > 2)).toEqual([]);
    });

    test.for([
      [0, 3],
      [0, -2],
      [2, 0],
      [-1, 0],
    ])('scrolls by %i, %i notches', async ([dx, dy]) => {
      await agent.call('da_scroll', { ...on(100, 100), dx, dy });
      const total = (axis) => witness.events('scroll').reduce((sum, event) => sum + event[axis], 0);
      await expect.poll(() => [total('dx'), total('dy')]).toEqual([dx, dy]);
    });

    test.for([
      ['ASCII', `${ASCII}\tend`],
      ...(has('foreign text') ? [['characters outside the layout', `${FOREIGN} ${FOREIGN}`]] : []),
      ['a long text', 'Sphinx of black quartz, JUDGE my vow 0123456789. '.repeat(12)],
    ])('types %s exactly', async ([, text]) => {
      await clearField();
      await agent.call('da_type', { text });
      await expect.poll(() => witness.text(), { timeout: 60_000 }).toBe(text);
    });

    if (!has('foreign text'))
      test('refuses characters outside the layout, and types none of the text', async () => {
        await clearField();
        await refused('da_type', { text: `before ${FOREIGN}` });
        await agent.call('da_type', { text: 'after' });
        await expect.poll(() => witness.text()).toBe('after');
      });

    test('after typing, a key does not overtake a click', async () => {
      await agent.call('da_type', { text: has('foreign text') ? 'Привет' : 'Hello', ...inWindow });
      await agent.call('da_click', on(150, 130));
      await agent.call('da_key', { key: 'F2' });
      await expect.poll(() => witness.events('down', 'key').slice(-2)).toMatchObject([{ type: 'down' }, { key: 'F2' }]);
    });

    test('each kind of line end is one Enter', async () => {
      await clearField();
      await agent.call('da_type', { text: 'a\r\nb\nc\rd', perCharDelayMs: 1 });
      await expect.poll(() => witness.text()).toBe('a\nb\nc\nd');
    });

    test.for([
      ['return', 'Enter', []],
      ['Shift+Left', 'ArrowLeft', ['shift']],
      ['PGDN', 'PageDown', []],
      ['f2', 'F2', []],
      ['Ctrl+B', 'b', ['ctrl']],
      ['space', ' ', []],
    ])('presses %s', async ([chord, key, modifiers]) => {
      await agent.call('da_key', { key: chord, ...inWindow });
      await expect.poll(() => witness.events('key').at(-1)).toMatchObject({ key, modifiers });
    });

    test('clicks a button by its text, and sees the answer', async () => {
      const answer = agent.call('da_wait_for_text', { text: 'Pressed 1 times', timeoutMs: 30_000 });
      await agent.call('da_click_text', { text: 'press HERE' });
      await received('pressed').toHaveLength(1);
      expect((await answer).data.text).toMatch(/^Pressed/);
    });

    test('toggles a checkbox by its text, and reads its state', async () => {
      expect((await agent.call('da_click_text', { text: 'Remember me' })).data).toMatchObject({
        kind: 'checkbox',
        wasChecked: false,
      });
      await received('toggled').toMatchObject([{ checked: true }]);
      await agent.call('da_move_mouse', on(5, 5));
      await expect
        .poll(async () => (await agent.call('da_find_text', { text: 'Remember me' })).data.checked)
        .toBe(true);
    });

    test('counts the pixels of a colour', async () => {
      const { count } = (
        await agent.call('da_verify_pixels', {
          predicate: { kind: 'color', rgb: PAD.colour },
          ...(hasAreas && inWindow),
        })
      ).data;
      expect(count).toBeGreaterThanOrEqual(0.98 * PAD.width * PAD.height);
    });

    test('a cancelled drag releases its button and its keys', async () => {
      const [cancel, from, to] = [new AbortController(), on(30, 60), on(130, 60)];
      const dragging = agent.call(
        'da_drag',
        { x1: from.x, y1: from.y, x2: to.x, y2: to.y, modifiers: ['shift'], durationMs: 100_000 },
        cancel.signal,
      );
      await received('down').toHaveLength(1);
      cancel.abort();
      await expect(dragging).rejects.toThrow();
      await agent.call('da_click', on(260, 90));
      await received('down', 'up').toMatchObject([
        { modifiers: ['shift'] },
        { type: 'up' },
        { modifiers: [] },
        { type: 'up' },
      ]);
    });
  });
}
