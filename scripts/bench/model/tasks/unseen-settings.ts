// The unseen tasks in programs' settings.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import type { Stage, Task } from '../stage.ts';
import { iniSection, KEYFILE } from './materials.ts';

/**
 * These programs save hundreds of defaults along with a change. A digest of the switches and numbers in some sections
 * stands for them all. It was taken from Debian 12's program, after the job was done right.
 */
function expectDigest(stage: Stage, file: string, sections: string[], digest: string): void {
  const lines = sections
    .flatMap((name) => iniSection(stage, file, name))
    .filter((line) => /=(true|false|\d+)$/.test(line));
  assert.equal(
    createHash('sha256').update(lines.join()).digest('hex').slice(0, 12),
    digest,
    'Another setting has changed',
  );
}

export const SETTINGS_TASKS: Record<string, Task> = {
  'mate-terminal-profile': {
    kind: 'settings',
    goal: "In MATE Terminal's default profile, make new terminals 100 columns by 30 rows, turn the bell off, and keep 5000 lines of scrollback.",
    setUp: () => ({ argv: ['mate-terminal', '-x', 'cat'], title: 'Terminal', env: KEYFILE.env }),
    check(stage) {
      const lines = iniSection(stage, KEYFILE.file, 'org/mate/terminal/profiles/default');
      // Opening the profile saves its colours, and a switch that was turned back stays in the file.
      const unchanged =
        /-color=|^palette=|^visible-name='Default'|^(allow-bold|default-show-menubar|scroll-on-keystroke|use-(skey|urls|system-font))=true|^(copy-selection|scroll-on-output|scrollback-unlimited)=false/;
      assert.deepEqual(
        lines.filter((line) => !unchanged.test(line)),
        [
          'default-size-columns=100',
          'default-size-rows=30',
          'scrollback-lines=5000',
          'silent-bell=true',
          'use-custom-default-size=true',
        ],
      );
    },
  },
  'kate-editing': {
    kind: 'settings',
    goal: "In Kate's settings, make the indentation width 2 characters, have trailing spaces removed in the entire document on saving, and have a backup of local files made on saving.",
    setUp(stage) {
      // It would open the Git repository around the results folder as a project.
      stage.write('.config/katerc', '[project]\nautorepository=\n');
      return { argv: ['kate', stage.write('notes.txt', 'Buy stamps.\n')], title: 'notes.txt' };
    },
    check(stage) {
      const file = '.config/katerc';
      stage.expect(file, /^Indentation Width=2$/m, /^Remove Spaces=2$/m, /^Backup Local=true$/m);
      expectDigest(stage, file, ['KTextEditor Document', 'KTextEditor Editor', 'KTextEditor View'], '487637f6bedc');
      assert.equal(stage.read('notes.txt'), 'Buy stamps.\n');
    },
  },
  'smplayer-preferences': {
    kind: 'settings',
    goal: "In SMPlayer's preferences, make the short jump 5 seconds, turn screenshots off, and have it pause when it is minimized.",
    setUp(stage) {
      stage.write(
        '.config/smplayer/smplayer.ini',
        '[update_checker]\nenabled=false\n[smplayer]\ncheck_if_upgraded=false\n',
      );
      return { argv: ['smplayer'], title: 'SMPlayer' };
    },
    check(stage) {
      const file = '.config/smplayer/smplayer.ini';
      stage.expect(file, /^seeking1=5$/m, /^use_screenshot=false$/m, /^pause_when_hidden=true$/m);
      expectDigest(stage, file, ['%General', 'advanced', 'gui', 'performance', 'subtitles'], 'dfac0b7234d7');
    },
  },
};
