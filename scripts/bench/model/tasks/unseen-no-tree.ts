// The unseen tasks in programs that have no accessibility tree.
import assert from 'node:assert/strict';
import type { Task } from '../stage.ts';
import { found } from './unseen-files.ts';

export const NO_TREE_TASKS: Record<string, Task> = {
  'tkremind-add': {
    kind: 'no tree',
    goal: 'In TkRemind, add the reminder "Dentist" for the 17th of next month at 14:30.',
    setUp(stage) {
      // With the usual font, the window is higher than the screen.
      const options = stage.write('options', 'ShowTodaysReminders 0\nCalboxFont {-size 7}\n');
      const file = stage.write('.reminders', 'REM 3 MSG Rent\n');
      return { argv: ['tkremind', '-b1', file, file, options], title: 'TkRemind' };
    },
    check(stage) {
      const today = new Date();
      const day = new Date(today.getFullYear(), today.getMonth() + 1, 17).toLocaleDateString('en-GB', {
        dateStyle: 'long',
      });
      const [rent, added = '', ...others] = found(stage.read('.reminders'), /^REM (.*)/gm);
      assert.deepEqual([rent, others], ['3 MSG Rent', []]);
      assert.match(added, new RegExp(`^TAG \\w+ ${day} AT 14:30 MSG Dentist$`));
    },
  },
  'nedit-defaults': {
    kind: 'no tree',
    goal: "In NEdit's default settings, make the tab spacing 4, set the wrap margin to 72, and show line numbers. Save the defaults.",
    setUp: () => ({ argv: ['nedit'], title: 'Untitled' }),
    check(stage) {
      const file = '.nedit/nedit.rc';
      stage.expect(file, /^nedit.tabDistance: 4$/m, /^nedit.wrapMargin: 72$/m, /^nedit.emulateTabs: 0$/m);
      const onByDefault =
        'autoSave openInTab matchSyntaxBased highlightSyntax searchWraps stickyCaseSenseButton repositionDialogs appendLF sortOpenPrevMenu tabBar tabBarHideOne toolTips pathInWindowsMenu warnFileMods warnRealFileMods warnExit insertTabs smartTags';
      assert.deepEqual(
        found(stage.read(file), /^nedit.(\w+): True$/gm).sort(),
        [...onByDefault.split(' '), 'lineNumbers'].sort(),
      );
    },
  },
  'xfig-label': {
    kind: 'no tree',
    goal: 'In Xfig, delete the red circle, change the label "Store" to "Office", and save.',
    setUp(stage) {
      const circle = (colour: number, x: number): string =>
        `1 3 0 2 ${colour} 7 50 -1 -1 0.000 1 0.0000 ${x} 2400 600 600 ${x} 2400 ${x + 600} 2400`;
      const label = (text: string, x: number): string => `4 0 0 50 -1 16 18 0.0000 4 210 900 ${x} 4200 ${text}\\001`;
      const lines = [
        '#FIG 3.2',
        'Landscape',
        'Center',
        'Metric',
        'A4',
        '100.00',
        'Single',
        '-2',
        '1200 2',
        circle(1, 1800),
        circle(4, 4200),
        circle(2, 6600),
        label('Kitchen', 1400),
        label('Store', 6200),
      ];
      // Every X server has this font. Xfig opens a warning when it misses its own.
      const fonts = ['-boldFont', 'fixed', '-normalFont', 'fixed'];
      return {
        argv: ['xfig', '-nosplash', ...fonts, stage.write('rooms.fig', `${lines.join('\n')}\n`)],
        title: 'rooms.fig',
      };
    },
    check(stage) {
      assert.deepEqual(found(stage.read('rooms.fig'), /^1 3 0 2 (\d+) (?:\S+ ){7}(\d+ \d+)/gm).sort(), [
        '1|1800 2400',
        '2|6600 2400',
      ]);
      assert.deepEqual(found(stage.read('rooms.fig'), /^4 (?:\S+ ){12}(.*)\\001/gm).sort(), ['Kitchen', 'Office']);
    },
  },
};
