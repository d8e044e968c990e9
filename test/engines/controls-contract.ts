// What every engine with controls, a clipboard or window changes must do, judged by a real witness window.

import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { locateColour } from '../desktops/fixtures.ts';
import { refIn, snapshotName } from '../desktops/outline.ts';
import { PAD, TITLE } from '../desktops/witness.ts';

/**
 * `start` is as for `engineContract`. `lacks` names what the system really cannot do:
 * `values` (the tree leaves out the text of fields), `clipboard`, `minimize`, `maximize`, `placing`, `closing`.
 */
export function controlsContract(name, start, { lacks = [] } = {}) {
  const has = (ability) => !lacks.includes(ability);

  describe(name, () => {
    let [agent, witness, refs] = [];
    const started = [];
    const received = (...types) => expect.poll(() => witness.events(...types));
    const manage = async (action, place) =>
      (await agent.call('da_window_manage', { window: TITLE, action, ...place })).data;
    const pad = async () =>
      (await locateColour((await agent.call('da_screenshot', { format: 'png' })).image.bytes, PAD.colour)).box;

    beforeAll(async () => {
      ({ agent, witness } = await start((thing) => started[started.push(thing) - 1]));
      await agent.call('da_wait_for_window', { title: TITLE, timeoutMs: 60_000 });
      await agent.call('da_window_focus', { title: TITLE });
      await agent.call('da_wait_for_text', { text: 'Nothing yet', timeoutMs: 60_000 });
      // Only the tree knows of a field that is empty.
      const text = await agent.outlineWith(/ input.* focused/);
      refs = {
        button: refIn(text, 'button "Press here"'),
        box: refIn(text, 'checkbox "Remember me"'),
        field: refIn(text, /input.* focused/),
      };
    });
    afterAll(async () => {
      await agent?.stop();
      for (const thing of started) await thing.stop();
    });
    beforeEach(() => witness.forget());

    test('a snapshot lists each thing once, with the same refs each time', async () => {
      const { text, data } = await agent.call('da_snapshot');
      expect(data).toBeUndefined();
      for (const words of ['Press here', 'Remember me', 'Nothing yet']) expect(text.split(words)).toHaveLength(2);
      expect(refIn(text, 'button "Press here"')).toBe(refs.button);
      expect((await agent.call('da_snapshot', { since: snapshotName(text) })).text).toContain('Nothing changed');
    });

    test('a click on a ref reports what it changed', async () => {
      const { text } = await agent.call('da_batch', {
        steps: [
          { tool: 'da_click', args: { ref: refs.button } },
          { tool: 'da_wait_for_text', args: { text: 'Pressed 1 times', timeoutMs: 30_000 } },
        ],
        observe: 'changes',
      });
      expect(witness.events('pressed').length).toBeLessThan(2);
      await received('pressed').toHaveLength(1);
      expect(text).toMatch(/^[+~] \w+ label "Pressed 1 times"/m);
      expect(text).not.toContain('Remember me');
    });

    test('presses and toggles elements, once', async () => {
      await agent.call('da_element', { action: 'press', ref: refs.button });
      expect((await agent.call('da_element', { action: 'toggle', ref: refs.box })).data.states).toContain('checked');
      expect((await agent.call('da_element', { action: 'toggle', ref: refs.box, value: true })).data.by).toBe(
        'nothing',
      );
      await agent.call('da_element', { action: 'toggle', name: 'remember me', value: false });
      await received('pressed', 'toggled').toMatchObject([{ type: 'pressed' }, { checked: true }, { checked: false }]);
    });

    test('sets, types into and reads a field', async () => {
      await agent.call('da_element', { action: 'set', ref: refs.field, value: 'old text' });
      await agent.call('da_element', { action: 'set', ref: refs.field, value: 'Grüße <b> "x"' });
      await expect.poll(() => witness.text()).toBe('Grüße <b> "x"');
      if (has('values'))
        expect((await agent.call('da_element', { action: 'read', ref: refs.field })).data.value).toBe('Grüße <b> "x"');
      await agent.call('da_element', { action: 'set', ref: refs.field, value: '' });
      await agent.call('da_type', { ref: refs.field, text: 'by ref' });
      await expect.poll(() => witness.text()).toBe('by ref');
    });

    test('a blinking caret is no change', async () => {
      // The earlier tests may still have a late effect, such as a scroll bar that fades. Each wait spans a whole blink.
      const hasChanged = async () => (await agent.call('da_wait_for_idle', { quietMs: 1300 })).data.changed;
      expect((await hasChanged()) && (await hasChanged()) && (await hasChanged())).toBe(false);
    });

    test('a button stays down between calls, and is let go when its time is up', async () => {
      const { x, y } = await pad();
      await agent.call('da_mouse_button', { action: 'press', x: x + 10, y: y + 10 });
      await agent.call('da_move_mouse', { x: x + 40, y: y + 20 });
      expect((await agent.try('da_click', {})).text).toMatch(/^BUSY/);
      await received('down', 'up').toMatchObject([{ type: 'down' }]);
      await agent.call('da_mouse_button', { action: 'release' });
      await agent.call('da_mouse_button', { action: 'press', x: x + 90, y: y + 50, holdMs: 50 });
      await received('down', 'up').toMatchObject([{ type: 'down' }, { type: 'up' }, { type: 'down' }, { type: 'up' }]);
    });

    test.runIf(has('clipboard'))('the clipboard goes to and comes from the program', async () => {
      const shortcut = (key) =>
        agent.call('da_key', { key: `${process.platform === 'darwin' ? 'Meta' : 'Ctrl'}+${key}`, window: TITLE });
      await agent.call('da_element', { action: 'set', ref: refs.field, value: '' });
      await agent.call('da_element', { action: 'focus', ref: refs.field });
      await agent.call('da_clipboard', { text: 'Pasted ñ 世界 😀' });
      await shortcut('V');
      await expect.poll(() => witness.text()).toBe('Pasted ñ 世界 😀');
      await agent.call('da_type', { text: ' and typed' });
      await shortcut('A');
      await shortcut('C');
      await expect.poll(async () => (await agent.call('da_clipboard')).data.text).toBe('Pasted ñ 世界 😀 and typed');
    });

    test.runIf(has('placing'))('moves and resizes the window, and a ref follows', async () => {
      const { rect } = await manage('move', { x: 120, y: 70, width: 560, height: 520 });
      for (const [side, wanted] of Object.entries({ x: 120, y: 70, width: 560, height: 520 }))
        expect(Math.abs(rect[side] - wanted)).toBeLessThanOrEqual(1);
      await agent.call('da_wait_for_idle', { timeoutMs: 30_000 });
      await agent.call('da_click', { ref: refs.button });
      await received('pressed').toHaveLength(1);
    });

    test.runIf(has('maximize'))('maximises and restores the window', async () => {
      const before = (await manage('restore')).rect;
      expect(await manage('maximize')).toMatchObject({ isMaximized: true });
      const width = async () =>
        (await agent.call('da_window_list')).data.windows.find(({ title }) => title.startsWith(TITLE)).rect.width;
      await expect.poll(width).toBeGreaterThan(before.width);
      await manage('restore');
      await expect.poll(async () => Math.abs((await width()) - before.width)).toBeLessThanOrEqual(1);
    });

    test.runIf(has('minimize'))('a ref in a minimised window is stale', async () => {
      expect(await manage('minimize')).toMatchObject({ isVisible: false });
      expect((await agent.try('da_click', { ref: refs.button })).text).toMatch(/^STALE/);
      expect(await manage('restore')).toMatchObject({ isVisible: true });
      expect(witness.events('pressed')).toEqual([]);
    });

    test.runIf(has('closing'))('closes the window, and its refs are stale', async () => {
      await manage('close');
      await agent.call('da_wait_for_window', { title: TITLE, gone: true });
      expect((await agent.try('da_click', { ref: refs.button })).text).toMatch(/^STALE/);
    });
  });
}
