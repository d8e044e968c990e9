// What each argument means, for the reference and the shell's help. The tool list says less, because a model pays for each of its words.
import { ROLES } from '../desktop/accessibility.ts';

const WAIT_TIMEOUT = 'How long to wait before failing with `TIMEOUT`';
const CLICK_COUNT = 'How many times to click, such as 2 for a double click';
const SELECTOR_INDEX = 'Which of the elements that match the selector to use, counted from 0';

/** By argument, for every tool that has it. */
const SHARED: Partial<Record<string, string>> = {
  button: 'The mouse button to use',
  displayId: 'Look only at this display, by its id in `da_list_displays`',
  durationMs: 'How long the movement takes',
  exact: 'Match the name character for character, as for an id or a sum of money',
  fuzzy: 'Allow a misread or misspelt letter, but never another word or number',
  image: "The name of a screenshot, from its caption. The call's coordinates are then pixels of that picture",
  index: 'Which of several matches to use, counted from 0 in the order that `AMBIGUOUS` lists them',
  intervalMs: 'The longest pause between two checks. Where the system reports changes, they are noticed at once',
  kind: `Match only this kind of element: ${ROLES.join(', ')}`,
  lang: "The languages to read besides English, as Tesseract's codes, such as `deu` or `jpn+kor`",
  match: "How `title` is compared with a window's title",
  modifiers: 'The keys to hold down meanwhile: `ctrl`, `shift`, `alt`, `meta` or `altgr`',
  name: "The element's whole name or label, in place of `ref`",
  near: 'Another text in the same row or card, which tells elements with the same name apart',
  observe:
    'Afterwards, wait until the screen has settled, and [also return](snapshots.md#observing) a brief outline, what changed, or a picture',
  overwrite: 'Replace the file if it exists',
  ref: "An element's ref from a snapshot",
  region: 'Look only at this rectangle of the screen',
  secret: 'In place of `text`, type the value of the variable `DA_MCP_SECRET_<secret>`',
  selector: 'A CSS selector for the element',
  timeoutMs: 'How long to wait for the target to appear. The default is 3 s',
  title: "In place of `window`: the window's title, any part of it, or a regular expression",
  window: "The window, by its id, its title, whole words of its title, or its program's name",
  x: "The point's distance from the left edge of the primary display",
  y: "The point's distance from the top edge of the primary display",
};

/** By tool and argument. These win over the shared meanings. */
const OWN: Partial<Record<string, Partial<Record<string, string>>>> = {
  da_snapshot: {
    brief: 'Give a [brief outline](snapshots.md#brief-outlines), with names and values but few refs and places',
    find: 'List only the lines that have this text or this kind, and the matches on other tabs and in closed menus',
    since: 'The name of an earlier snapshot. Only what has changed since then is listed',
    image: 'Also return a picture with the refs drawn on it',
  },
  da_element: {
    action: '[What to do](snapshots.md#actions) with the element',
    value: 'For `set`, the text, number or option. For `toggle`, `true` or `false`. For `select`, the option',
  },
  da_menu: {
    path: 'The names of the menu, of any submenus and of the item, in that order. In GTK and Qt, a unique item needs no more than its name',
  },
  da_read: { offset: 'The character to continue from, as given at the end of the previous page' },
  da_batch: { steps: 'The calls to run in order, each as `{tool, args}`' },
  da_script: {
    code: 'The [script](scripts.md), as the body of an async function',
    timeoutMs: 'How long the whole script may run',
  },
  da_recording: { last: 'Include only this many of the latest steps' },
  da_screenshot: {
    format: 'The image format. By default, the server picks one that keeps the image legible and small',
    quality: 'The JPEG quality. Without `format`, it also selects JPEG',
    savePath:
      'Also save the picture at full resolution to this `.png` or `.jpg` file. Over MCP, this needs `--file-roots`',
  },
  da_find_text: {
    text: 'The words to find',
    timeoutMs: 'How long to wait for them. The default is 3 s in a batch or a script, and otherwise 0',
  },
  da_click_text: { text: 'The whole label to click', count: CLICK_COUNT },
  da_click: { count: CLICK_COUNT },
  da_drag: {
    x1: 'The x coordinate at which the drag starts',
    y1: 'The y coordinate at which the drag starts',
    ref1: 'The element on which the drag starts, in place of `x1` and `y1`',
    x2: 'The x coordinate at which the drag ends',
    y2: 'The y coordinate at which the drag ends',
    ref2: 'The element on which the drag ends, in place of `x2` and `y2`',
  },
  da_draw_path: { points: 'The points of the stroke in order, as `[[x, y], …]`' },
  da_mouse_button: {
    action: 'Whether the button goes down or comes up',
    holdMs: 'A button that is still down after this time is released',
  },
  da_scroll: {
    dx: 'How many notches to scroll right. A negative number scrolls left',
    dy: 'How many notches to scroll down. A negative number scrolls up',
  },
  da_type: {
    text: 'The text to type',
    perCharDelayMs: 'A pause after each character, for a program that drops fast input',
  },
  da_key: {
    key: 'A key or a shortcut, such as `Enter` or `Ctrl+S`',
    count: 'How many times to press it',
    holdMs: 'How long to hold it down each time',
  },
  da_clipboard: {
    text: 'The text to put on the clipboard. Without it, the clipboard is read',
    offset: 'The character to continue from, when a long text was cut',
  },
  da_launch: {
    argv: 'The [program, app, file or URL](usage.md#launching-programs), followed by each argument',
    cwd: "The folder to start in. The default is the server's working folder, or a private desktop's home",
    env: 'Further environment variables, as an object of names and values',
    timeoutMs: 'How long to wait for the program to end. It is not killed if it runs longer',
    detached: 'Whether the program keeps running after the server has ended',
  },
  da_window_focus: {
    hwnd: "The window's id, as `da_window_list` gives it",
    pid: "The process id of the window's program",
  },
  da_window_manage: {
    action: 'What to do with the window',
    x: "The new x coordinate of the window's left edge",
    y: "The new y coordinate of the window's top edge",
    width: 'The new width, including the frame',
    height: 'The new height, including the frame',
  },
  da_wait_for_window: { gone: 'Wait until no window matches', timeoutMs: WAIT_TIMEOUT },
  da_wait_for_text: {
    text: 'The words to wait for',
    gone: 'Wait until the words are [gone](usage.md#waiting-and-scrolling)',
    timeoutMs: WAIT_TIMEOUT,
  },
  da_wait_for_idle: { quietMs: 'How long the screen must stay still', timeoutMs: WAIT_TIMEOUT },
  da_verify_pixels: {
    predicate: 'The condition to wait for',
    'predicate.kind': '`color` counts the pixels of one colour, and `diff` compares the screen with a baseline',
    'predicate.rgb': 'For `color`, the colour as `[r, g, b]`',
    'predicate.minCount': 'For `color`, how many pixels must have it. The default is 1',
    'predicate.baseline': "For `diff`, the name in an earlier screenshot's caption, or an image in base64",
    'predicate.threshold': 'For `diff`, the share of the pixels that must differ. By default, one pixel is enough',
    'predicate.tolerance':
      'How far each colour channel may be off and still count as the same. The default is 8, or 32 for a JPEG baseline',
    timeoutMs: WAIT_TIMEOUT,
  },
  da_read_file: {
    path: 'The file, which must be inside the file roots',
    offset: "The byte to start at, such as the previous page's `nextOffset`",
    length: 'How many bytes to read at most. A page never has more than the default',
    encoding: '`utf8` reads a page of text, and `base64` reads a whole [small file](security.md#files)',
  },
  da_write_file: {
    path: 'The file, which must be inside the file roots',
    content: 'The whole content of the file',
    encoding: 'Whether `content` is text, or binary data in base64',
  },
  da_list_directory: {
    path: 'The folder, which must be inside the file roots',
    offset: "The entry to start at, such as the previous page's `nextOffset`",
  },
  da_ask_for_help: {
    reason: 'What the person should do. It is shown in the [live view](live-view.md#when-the-agent-asks-for-help)',
    timeoutMs: 'How long to wait for the person to hand the desktop back',
  },
  da_tauri_launch: {
    application: "The path of the app's executable",
    args: "The app's arguments",
    port: 'The port of a tauri-driver that is already running on this machine. By default, a new one is started',
  },
  da_tauri_attach: {
    port: "The port of the app's WebDriver server on this machine, which is usually 4445",
    sessionId: 'An existing WebDriver session to join, in place of creating one',
  },
  da_tauri_click: { index: SELECTOR_INDEX },
  da_tauri_type: { index: SELECTOR_INDEX, text: 'The text to type' },
  da_tauri_read: { index: SELECTOR_INDEX, attribute: 'The name of an HTML attribute to read as well' },
  da_tauri_wait: { index: SELECTOR_INDEX, state: 'The state to wait for', timeoutMs: WAIT_TIMEOUT },
};

/** `listed` is the description in the tool list. It serves where this file has no meaning for the argument. */
export function meaningOf(tool: string, argument: string, listed: string | undefined): string | undefined {
  return OWN[tool]?.[argument] ?? SHARED[argument] ?? listed;
}
