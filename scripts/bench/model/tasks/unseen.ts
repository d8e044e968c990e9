// The tasks behind the published figure. They use other programs than the tuning tasks, and nothing may be tuned on them.
import type { Task } from '../stage.ts';
import { FILE_TASKS } from './unseen-files.ts';
import { GRAPHICS_TASKS } from './unseen-graphics.ts';
import { LANGUAGE_TASKS } from './unseen-language.ts';
import { LONG_TASKS } from './unseen-long.ts';
import { NO_TREE_TASKS } from './unseen-no-tree.ts';
import { OFFICE_TASKS } from './unseen-office.ts';
import { SETTINGS_TASKS } from './unseen-settings.ts';
import { WEB_TASKS } from './unseen-web.ts';

export const UNSEEN_TASKS: Record<string, Task> = {
  ...OFFICE_TASKS,
  ...GRAPHICS_TASKS,
  ...FILE_TASKS,
  ...SETTINGS_TASKS,
  ...WEB_TASKS,
  ...NO_TREE_TASKS,
  ...LANGUAGE_TASKS,
  ...LONG_TASKS,
};
