// The unseen tasks in web applications.
import assert from 'node:assert/strict';
import type { Task } from '../stage.ts';
import { found, nameOf } from './materials.ts';
import { ISSUES, mediaWiki, type Revision, redmine, savedIssues, savedPages, syncthing } from './unseen-sites.ts';

const hours = (weekdays: number, sundays: number, price: number): string =>
  `== Weekdays ==\nOpen from 9 to ${weekdays}.\n\n== Sundays ==\nOpen from 11 to ${sundays}.\n\n== Tickets ==\nAdults pay ${price} euros.`;
const otherPages = {
  Cafe: 'The cafe closes an hour before the museum.',
  'Guided tours': 'Tours start in the hall.',
  'Opening day': 'The museum opened in 1962.',
};
const history: Revision[] = [
  ['Greta', hours(17, 15, 8)],
  ['Bruno', hours(17, 16, 8)],
  ['Hugo', hours(17, 13, 8)],
  ['Elif', hours(17, 13, 9)],
  ['Greta', hours(18, 13, 9)],
];

export const WEB_TASKS: Record<string, Task> = {
  'redmine-hand-over': {
    kind: 'web',
    goal: `In Redmine, assign all open bugs of ${nameOf(2)} to ${nameOf(4)}. Leave issues of other trackers and closed ones as they are.`,
    setUp: redmine,
    check: (stage) =>
      assert.deepEqual(
        savedIssues(stage),
        ISSUES.map((issue) =>
          issue.assignee === nameOf(2) && issue.tracker === 'Bug' && issue.status !== 'Closed'
            ? { ...issue, assignee: nameOf(4) }
            : issue,
        ),
      ),
  },
  'mediawiki-undo': {
    kind: 'web',
    goal: 'In the wiki, take back Hugo\'s edit of the page "Opening hours", keeping the edits made since. Then rename the page to "Visiting", leaving a redirect.',
    setUp: (stage) =>
      mediaWiki(stage, {
        'Opening hours': history,
        ...Object.fromEntries(Object.entries(otherPages).map(([title, text]) => [title, [['Hugo', text]]])),
      }),
    check: (stage) =>
      assert.deepEqual(savedPages(stage), {
        ...otherPages,
        'Opening hours': '#REDIRECT [[Visiting]]',
        Visiting: hours(18, 16, 9),
      }),
  },
  'syncthing-folder': {
    kind: 'web',
    goal: 'In Syncthing, share the folder Photos with Tablet instead of Phone, and give it simple file versioning that keeps 10 versions.',
    setUp: (stage) =>
      syncthing(stage, {
        Documents: ['Laptop'],
        Music: ['Phone', 'Tablet'],
        Photos: ['Laptop', 'Phone'],
        Scans: ['Laptop', 'Tablet'],
      }),
    check(stage) {
      const [config] = stage.read('sync/Desktop/config.xml').split('<defaults>');
      const folders = found(config, /<folder (.*?)<\/folder>/gs).map((folder) => [
        ...found(folder, /label="(\w+)".*? type="(\w+)" rescanIntervalS="(\d+)"/g),
        ...found(folder, /<device id="(.*?)"/g)
          .flatMap((id) => found(config, new RegExp(`<device id="${id}" name="(\\w+)"`, 'g')))
          .sort(),
        ...found(folder, /<versioning type="(\w+)"/g),
        ...found(folder, /<param key="(\w+)" val="([1-9]\d*)"/g),
        ...found(folder, /<(paused)>true/g),
      ]);
      assert.deepEqual(folders.map((folder) => folder.join(' ')).sort(), [
        'Documents|sendreceive|3600 Desktop Laptop',
        'Music|sendreceive|3600 Desktop Phone Tablet',
        'Photos|sendreceive|3600 Desktop Laptop Tablet simple keep|10',
        'Scans|sendreceive|3600 Desktop Laptop Tablet',
      ]);
    },
  },
};
