// A real form is read through UI Automation on Windows, and through MSAA under Wine. Wine lacks UI Automation, so a fake
// of it is registered there.
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { until } from '../../desktops/processes.ts';
import { EXE, IS_WINE, WindowsDesktop, windowsPath } from '../../desktops/windows.ts';
import { openWin32Witness } from '../../desktops/witness.ts';
import { controlsContract } from '../controls-contract.ts';
import { installFakeAutomation, openForm, whileMarked } from './native/form.ts';

const SILENT = /does not answer, so it is read by OCR/;
let [desktop, form, fake, agent] = [];

const snapshot = async (window = 'Form') => (await agent.call('da_snapshot', { window })).text;
/** Without the refs and the places. */
const linesOf = (outline) => outline.split('\n').map((line) => line.replace(/^\w+ (.*?) -?\d+,-?\d+.*$/, '$1'));
/** A busy machine can make any program seem to hang, or to have too many controls. */
const wholeSnapshot = (window) =>
  until('an answer', () => snapshot(window).then((outline) => !/by OCR alone/.test(outline) && outline), 60_000);
const refOf = async (start) =>
  (await wholeSnapshot())
    .split('\n')
    .find((line) => line.includes(` ${start}`))
    .split(' ')[0];
const operate = async (action, start, value) =>
  (await agent.call('da_element', { action, ref: await refOf(start), value })).data;
const refusal = async (tool, args) => (await agent.try(tool, args)).text;

async function startAgent(env) {
  agent = await desktop.startAgent(env);
  await agent.call('da_wait_for_window', { title: 'Form', timeoutMs: 60_000 });
  await agent.call('da_window_focus', { title: 'Form' });
}

beforeAll(async () => {
  desktop = await WindowsDesktop.start();
});
afterAll(() => desktop?.stop());

controlsContract('the controls of the Win32 witness', async () => {
  const [witness, agent] = await Promise.all([openWin32Witness(desktop), desktop.startAgent()]);
  return { agent, witness };
});

describe('a form', () => {
  beforeAll(async () => {
    form = await openForm(desktop);
  });

  describe("the system's own accessibility", () => {
    beforeAll(() => startAgent({ DA_MCP_SECRET_PIN: 'k7Qm2xZp' }));
    beforeEach(() => form.forget());
    afterAll(() => agent?.stop());

    test("lists standard controls and a program's own, and never asks for a password", async () => {
      const outline = await wholeSnapshot();
      expect(linesOf(outline)).toEqual(
        expect.arrayContaining([
          'input "Notes"',
          'password "Password"',
          expect.stringMatching(/^select .*="Apple"/),
          'button "Locked" disabled',
          'checkbox "Partly" mixed',
          'button "Ask"',
          'password "Pin"',
        ]),
      );
      expect(await operate('read', 'password "Pin"')).not.toHaveProperty('value');
      expect([outline.includes('hunter2'), form.events('password read')]).toEqual([false, []]);
    });

    test('sets a text and chooses an option so that the program hears of it', async () => {
      const value = 'Grüße\n東京 😀';
      expect(await operate('set', 'select', 'Pear')).toMatchObject({ value: 'Pear', by: 'accessibility' });
      expect(await operate('set', 'input "Notes"', value)).toMatchObject({ value, by: 'accessibility' });
      await expect
        .poll(() => form.events('modified', 'chosen'))
        .toEqual([
          { type: 'chosen', number: 1 },
          { type: 'modified', number: 2 },
        ]);
    });

    test('a secret is typed, and masked where the field is read', async () => {
      await operate('set', 'input "Notes"', '');
      await agent.call('da_type', { ref: await refOf('input "Notes"'), secret: 'PIN' });
      await expect.poll(async () => (await operate('read', 'input "Notes"')).value).toBe('[secret PIN]');
      expect(await wholeSnapshot()).not.toContain('k7Qm');
    });

    test('refuses a click on a button that a panel has covered', async () => {
      const ref = await refOf('button "Under"');
      await operate('press', 'button "Cover"');
      await expect.poll(() => form.events('covered')).toHaveLength(1);
      expect(await refusal('da_click', { ref })).toMatch(/^STALE: something in its window covers/);
    });

    test('a press that opens a modal dialog returns, and the dialog can be answered', async () => {
      expect(await operate('press', 'button "Ask"')).toMatchObject({ by: IS_WINE ? 'accessibility' : 'input' });
      await agent.call('da_wait_for_window', { title: 'Question' });
      expect(linesOf(await wholeSnapshot())).toContain('button "Cover" disabled');
      await agent.call('da_element', { action: 'press', name: 'No', window: 'Question' });
      await expect
        .poll(() => form.events('pressed', 'answered'))
        .toEqual([
          { type: 'pressed', number: 1 },
          { type: 'answered', number: 7 },
        ]);
    });

    test('a program that hangs is read by OCR, and its refs time out', async () => {
      const [ref, freeze] = [await refOf('input "Notes"'), await refOf('button "Freeze"')];
      await whileMarked(form, 'hang', async () => {
        await agent.call('da_click', { ref: freeze });
        await expect.poll(() => form.events('hanging')).toHaveLength(1);
        const [outline, failure] = await Promise.all([
          snapshot(),
          refusal('da_element', { action: 'set', ref, value: 'late' }),
        ]);
        expect(outline).toMatch(SILENT);
        expect(outline).toContain('"Cover"');
        expect(failure).toMatch(/^TIMEOUT: form does not answer/);
      });
      expect((await operate('read', 'input "Notes"')).value).not.toBe('late');
    });

    async function hangingMidAnswer(work) {
      await agent.call('da_click', { ref: await refOf('button "Set the trap"') });
      await expect.poll(() => form.events('trap set')).toHaveLength(1);
      await whileMarked(form, 'hang', work);
      expect(form.events('hanging')).toHaveLength(1);
    }

    test('a program that hangs in the middle of an answer is read again once it recovers', async () => {
      await hangingMidAnswer(async () => {
        // More than Node has threads for.
        for (let turn = 0; turn < 5; turn++) expect(await snapshot()).toMatch(SILENT);
      });
      expect(linesOf(await wholeSnapshot())).toContain('password "Pin"');
    });

    test('a call that never returns does not keep the process from ending', () =>
      hangingMidAnswer(async () => {
        expect(await desktop.run([windowsPath(EXE), 'call', 'da_snapshot', '--window', 'Form'])).toEqual({
          status: 0,
          output: expect.stringMatching(SILENT),
        });
      }));
  });

  describe.runIf(IS_WINE)('a fake of UI Automation', () => {
    const done = (...types) => fake.events(...types).map(({ type, item }) => `${type} ${item}`);
    beforeAll(async () => {
      const installed = await installFakeAutomation(desktop);
      fake = installed.fake;
      await startAgent(installed.env);
    });
    afterAll(() => agent?.stop());

    test('reads a window level by level and a list row by row, with time limits', async () => {
      const outline = await wholeSnapshot();
      expect(linesOf(outline)).toEqual(
        expect.arrayContaining([
          'item "First row"',
          'item "Second row"',
          'select "Size" ="Small" collapsed',
          'button "Save 東京"',
          'heading "Options"',
          'checkbox "Agree"',
          'toggle "Bold" checked',
          'input "City" ="Oslo"',
          'password "Passphrase"',
          'slider "Volume" ="12.5"',
          'button "Greyed" disabled',
        ]),
      );
      expect(outline).not.toMatch(/Third row|hunter2/);
      expect(fake.events('tree', 'whole list')).toEqual([]);
      expect(fake.events('time limit').map(({ number }) => number)).toEqual([1000, 4000]);
    });

    test('a row out of view is found by its name, and is part of the whole text', async () => {
      expect((await agent.call('da_element', { action: 'read', name: 'Third row', window: 'Form' })).isError).toBe(
        false,
      );
      expect((await agent.call('da_read', { window: 'Form' })).text).toMatch(/First row.*Second row.*Third row/s);
    });

    test('a long text is read whole', async () => {
      expect((await operate('read', 'input "Essay"')).value).toHaveLength(5000);
    });

    test('a request that fails does not pass for an empty window', async () => {
      expect(await whileMarked(fake, 'failing', snapshot)).toMatch(SILENT);
    });

    test('operates controls through their patterns', async () => {
      const by = 'accessibility';
      const first = await refOf('item "First row"');
      expect(await operate('toggle', 'checkbox "Agree"')).toMatchObject({ by, states: ['checked'] });
      expect(await operate('set', 'input "City"', 'Zürich 😀')).toMatchObject({
        by,
        value: 'Zürich 😀',
        states: ['focused'],
      });
      expect(await operate('set', 'slider "Volume"', '33.25')).toMatchObject({ by, value: '33.25' });
      expect(await operate('set', 'select "Size"', 'Large')).toMatchObject({
        by,
        value: 'Large',
        states: ['collapsed'],
      });
      expect(done('toggle', 'set', 'focus', 'expand', 'select', 'collapse')).toEqual([
        'toggle Agre',
        'focus City',
        'set City',
        'focus Volu',
        'set Volu',
        'expand Size',
        'select Larg',
        'collapse Size',
      ]);
      expect(await operate('scroll_into_view', 'item "Second row"')).toMatchObject({ by });
      expect(await refusal('da_click', { ref: first })).toMatch(/^STALE: .* scrolled out of view/);
    });

    test('presses a button, and refuses one that is then covered', async () => {
      const ref = await refOf('button "Beneath"');
      expect(await operate('press', 'button "Save')).toMatchObject({ by: 'accessibility' });
      expect(await refusal('da_element', { action: 'press', ref })).toMatch(/^STALE: something in its window covers/);
      expect(done('invoke')).toEqual(['invoke Save']);
    });

    test('clicks where Invoke is known to block, and returns where it blocks anyway', async () => {
      expect(await operate('press', 'button "Old style"')).toMatchObject({ by: 'input' });
      await expect.poll(() => form.events('under', 'covered')).toEqual([{ type: 'covered', number: 0 }]);
      await whileMarked(fake, 'dialog', async () => {
        expect(await operate('press', 'button "Open dialog"')).toMatchObject({ by: 'accessibility' });
        expect(await operate('press', 'button "Open dialog"')).toMatchObject({ by: 'input' });
      });
      expect(done('invoke')).toEqual(['invoke Save', 'invoke Open']);
    });

    test("UI Automation's own time-out is a silent program, not a control that is gone", async () => {
      const ref = await refOf('input "City"');
      await whileMarked(fake, 'silent', async () => {
        expect(await snapshot()).toMatch(SILENT);
        expect(await refusal('da_element', { action: 'read', ref })).toMatch(/^TIMEOUT/);
      });
    });

    test("a browser's page is asked for, waited for, walked and operated", async () => {
      await agent.call('da_click_text', { text: 'Browse', window: 'Form' });
      await expect.poll(() => form.events('browsing')).toHaveLength(1);
      expect(linesOf(await wholeSnapshot())).toContain('link "Page link"');
      await operate('press', 'link "Page link"');
      expect(done('invoke').at(-1)).toBe('invoke Page');
    });

    test('by the end, no password was read, and every object and string is released', async () => {
      await operate('read', 'password "Passphrase"');
      await agent.stop();
      await expect
        .poll(() => fake.events('password read', 'objects left', 'strings left'))
        .toMatchObject([
          { type: 'objects left', number: 0 },
          { type: 'strings left', number: 0 },
        ]);
    });
  });
});
