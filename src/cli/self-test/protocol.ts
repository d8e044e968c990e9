// How the self-test and its window, which is a program of its own, speak through two files in a private folder.

/** The hidden subcommand that shows the window. */
export const WINDOW_COMMAND = 'self-test-window';
/** The self-test writes a `WindowRequest` here. The window closes when the file or the self-test's process is gone. */
export const REQUEST_FILE = 'request';
/** The window appends a line of JSON here for each change of its `WindowState`. */
export const STATE_FILE = 'state';

export const LABELS = {
  title: 'da-mcp self-test',
  menu: 'Sample',
  menuItem: 'Choose this',
  button: 'Press here',
  checkbox: 'Remember me',
} as const;

/** The side of the magenta square that clicks aim at, in the window's own units. */
export const TARGET_SIZE = 10;

/** The window keeps and restores the clipboard itself, as the tools know only its text. */
export type WindowRequest = '' | 'save-clipboard' | 'restore-clipboard';

/** What the window has received. */
export interface WindowState {
  readonly text?: string;
  readonly targetClicks?: number;
  readonly isPressed?: boolean;
  readonly isChecked?: boolean;
  readonly isMenuChosen?: boolean;
  /** The last request that it has carried out. */
  readonly done?: WindowRequest;
}
