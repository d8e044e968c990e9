// What each argument means, for the reference. Models pay for every word of the tool list, so it has fewer.

/** By argument, for every tool that has it. */
const SHARED: Partial<Record<string, string>> = {
  button: 'The mouse button',
  displayId: 'Only this display, by its id in da_list_displays',
  durationMs: 'How long the movement takes',
  exact: 'Match character for character, as for an id or a sum',
  fuzzy: "Allow OCR's slips and small misspellings, but never another word or number",
  gone: 'Wait until it is absent',
  index: 'Which of several matches, from 0, in the order that AMBIGUOUS lists them',
  intervalMs: 'The longest pause between looks. Changes are noticed at once anyway',
  kind: 'Only this kind of element, as a snapshot names it, such as button or input',
  lang: "The languages to read, as Tesseract's codes, such as deu or eng+jpn",
  match: 'How title is compared',
  modifiers: 'Keys to hold meanwhile: ctrl, shift, alt, meta or altgr',
  observe: 'Then wait until the screen has settled, and return this',
  overwrite: 'Replace a file that exists',
  ref: 'An element of a snapshot',
  region: 'Only this part of the screen',
  timeoutMs: 'How long to wait for the target. An action waits 3 s by default',
  title: 'In place of window: a title, a part of one, or a pattern',
  window: "A window's id, its title, whole words of that, or its program's name",
  x: 'The distance from the left of the screen',
  y: 'The distance from the top of the screen',
};

/** By tool and argument. These come before the shared ones and before the tool list's own words. */
const OWN: Partial<Record<string, Partial<Record<string, string>>>> = {
  da_element: { action: 'What to do' },
  da_menu: { path: "The menus' names in order, and last the item's" },
  da_read: { offset: 'Where to go on, as the last page said' },
  da_batch: { steps: 'The calls, each as {tool, args}' },
  da_script: { code: 'The body of an async function', timeoutMs: 'How long the whole script may run' },
  da_screenshot: { format: 'By default, whichever stays legible and small' },
  da_find_text: {
    text: 'The words to find',
    timeoutMs: 'How long to wait for them: 3 s as a step, and otherwise not at all',
  },
  da_click_text: { text: 'The whole label', count: 'How many clicks' },
  da_click: { count: 'How many clicks' },
  da_drag: {
    x1: 'Where it starts',
    y1: 'Where it starts',
    ref1: 'The element on which it starts',
    x2: 'Where it ends',
    y2: 'Where it ends',
    ref2: 'The element on which it ends',
  },
  da_mouse_button: {
    action: 'Whether the button goes down or comes up',
    holdMs: 'It is released by itself after this time',
  },
  da_scroll: { dx: 'Notches to the right', dy: 'Notches down' },
  da_type: { text: 'The text', perCharDelayMs: 'A pause after each character, for a program that drops fast input' },
  da_key: {
    key: 'A key or a chord, such as Enter or Ctrl+S',
    count: 'How many times to press it',
    holdMs: 'How long to keep it down',
  },
  da_clipboard: { text: 'The new text. Without it, the clipboard is read' },
  da_launch: { cwd: 'The folder to start in' },
  da_window_focus: { hwnd: "The window's id", pid: "Its program's process id" },
  da_window_manage: {
    action: 'What to do',
    width: 'The new width, frame included',
    height: 'The new height, frame included',
  },
  da_wait_for_window: { timeoutMs: 'How long to wait' },
  da_wait_for_text: { text: 'The words to wait for', timeoutMs: 'How long to wait' },
  da_wait_for_idle: { quietMs: 'How long the screen must stay still', timeoutMs: 'How long to wait' },
  da_verify_pixels: {
    predicate: 'The condition',
    'predicate.kind': 'Whether to count a colour or to compare with a baseline',
    timeoutMs: 'How long to wait',
  },
  da_read_file: { path: 'The file', offset: 'The byte to start at', length: 'How many bytes to read at most' },
  da_write_file: { path: 'The file', content: 'All that it is to hold' },
  da_list_directory: { path: 'The folder', offset: 'The entry to start at, as nextOffset gave it' },
  da_ask_for_help: { reason: 'What the person should do', timeoutMs: 'How long to wait for them' },
  da_tauri_launch: { args: "The app's arguments" },
  da_tauri_type: { text: 'The text' },
  da_tauri_wait: { state: 'What to wait for', timeoutMs: 'How long to wait' },
};

/** `listed` is the description that models get, if there is one. */
export function meaningOf(tool: string, argument: string, listed: string | undefined): string {
  const meaning = OWN[tool]?.[argument] ?? (argument === 'window' ? SHARED.window : listed) ?? SHARED[argument];
  if (!meaning) throw new Error(`${tool}'s ${argument} has no meaning. Add one in scripts/argument-meanings.ts.`);
  return meaning;
}
