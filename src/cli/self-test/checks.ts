// What the self-test proves. Each check acts through a tool, and passes only if the window received what was meant.
import { DaError, hasCode, messageOf } from '../../base/errors.ts';
import type { Point, Rect, Size } from '../../base/geometry.ts';
import type { Log } from '../../base/log.ts';
import type { Pipeline } from '../../server/pipeline.ts';
import { imagesOf, textOf } from '../../tools/tool.ts';
import { decodePicture, type Picture } from '../../vision/picture.ts';
import type { Finding } from '../finding.ts';
import { LABELS } from './protocol.ts';
import { SelfTestFailure, TestSession } from './session.ts';

/** Capitals, what dead keys and AltGr type, other scripts, a surrogate pair, doubled letters and a line break. */
const SAMPLE_TEXT = 'Hello, World! `~^"@{\\}\nGrüße é Привет 東京 😀 0011';
const CLIPBOARD_TEXT = ' pasted é€';
/** Some programs ask which modifiers are down now, and not which were with the key. */
const KEY_HOLD_MS = 200;
/** How far from the corner of a display the window is put, in shared coordinates. */
const MARGIN = 60;

interface DisplayData {
  readonly id: number;
  readonly bounds: Rect;
  readonly pixels: Size;
  readonly scaleFactor: number;
}

/** Thrown by a check that cannot be made here. */
class Skipped extends Error {}

/** The middle of the magenta square. A display's colour profile shifts the colour, and text can have magenta fringes. */
function findTarget({ rgb, width }: Picture): Point | undefined {
  const columns: number[] = [];
  const rows: number[] = [];
  for (let at = 0; at < rgb.length; at += 3) {
    if (rgb[at] < 200 || rgb[at + 1] > 90 || rgb[at + 2] < 200) continue;
    columns.push((at / 3) % width);
    rows.push(Math.floor(at / 3 / width));
  }
  const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];
  return columns.length > 0 ? { x: median(columns), y: median(rows) } : undefined;
}

/** The square's place in a new capture of the window, as `da_click` takes it. */
function locateTarget(session: TestSession): Promise<Point & { image: string }> {
  return session.expect('a capture of the test window does not show its content', async () => {
    const result = await session.call('da_screenshot', { window: session.window, format: 'png' });
    const point = findTarget(await decodePicture(imagesOf(result)[0].data));
    const image = /image: "(.+?)"/.exec(textOf(result))?.[1];
    return point && image !== undefined && { ...point, image };
  });
}

async function checkClick(session: TestSession, display: DisplayData, isOnlyDisplay: boolean): Promise<string> {
  const { bounds, pixels, scaleFactor } = display;
  const place = { x: bounds.x + MARGIN, y: bounds.y + MARGIN };
  if (!isOnlyDisplay) await session.call('da_window_manage', { window: session.window, action: 'move', ...place });
  await session.call('da_wait_for_idle', { window: session.window }).catch(() => undefined);
  const { targetClicks: before = 0 } = session.state();
  await session.call('da_click', await locateTarget(session));
  const where = `${pixels.width}x${pixels.height} at ${Math.round(100 * scaleFactor)}%`;
  await session.expect(`a click missed its target on ${where}`, () => session.state().targetClicks === before + 1);
  return `hit a small target on ${where}`;
}

async function checkTyping(session: TestSession): Promise<string> {
  await session.call('da_type', { window: session.window, text: SAMPLE_TEXT });
  await session.expect('the text arrived changed', () => session.state().text === SAMPLE_TEXT);
  return `${[...SAMPLE_TEXT].length} characters of four scripts arrived exactly`;
}

async function checkClipboard(session: TestSession): Promise<string> {
  const read = async (): Promise<string | undefined> => (await session.data<{ text?: string }>('da_clipboard')).text;
  const press = (key: string): Promise<unknown> =>
    session.call('da_key', { window: session.window, key, holdMs: KEY_HOLD_MS });
  const command = process.platform === 'darwin' ? 'cmd' : 'ctrl';
  // A password manager could no longer clear a password that had been put back.
  const before = await read().catch((error: unknown) => {
    const isSecret = hasCode(error, 'PERMISSION_DENIED');
    throw isSecret ? new Skipped('it holds something that may not be read, so it was left alone') : error;
  });
  await session.request('save-clipboard');
  try {
    await session.call('da_clipboard', { text: CLIPBOARD_TEXT });
    await press(`${command}+v`);
    await session.expect('pasting did not give the text', () => session.state().text?.endsWith(CLIPBOARD_TEXT));
    await press('shift+ArrowLeft');
    await press(`${command}+c`);
    await session.expect('copied text was not read', async () => (await read()) === CLIPBOARD_TEXT.at(-1));
  } finally {
    await session.request('restore-clipboard');
  }
  await session.expect('the clipboard was not restored', async () => (await read()) === before);
  return 'pasted and copied, and put back what it held';
}

async function checkControls(session: TestSession): Promise<string> {
  const { window } = session;
  await session.call('da_element', { window, action: 'press', name: LABELS.button });
  await session.expect('the button was not pressed', () => session.state().isPressed);
  await session.call('da_element', { window, action: 'toggle', name: LABELS.checkbox });
  await session.expect('the checkbox was not ticked', () => session.state().isChecked);
  return 'pressed a button and ticked a checkbox by their names';
}

async function checkMenu(session: TestSession): Promise<string> {
  await session.call('da_menu', { window: session.window, path: [LABELS.menu, LABELS.menuItem] });
  await session.expect('the menu item was not chosen', () => session.state().isMenuChosen);
  return 'chose an item of the menu bar';
}

/** A tool's error may quote titles and text from the screen, so a finding has only its code. The log gets all of it. */
async function findingOf(name: string, log: Log, check: () => Promise<string>): Promise<Finding> {
  try {
    return { name, status: 'ok', detail: await check() };
  } catch (error) {
    if (error instanceof Skipped) return { name, status: 'skipped', detail: error.message };
    log('debug', `${name}: ${messageOf(error)} ${error instanceof Error ? (error.cause ?? '') : ''}`);
    const code = error instanceof DaError ? error.code : 'INTERNAL';
    const detail = error instanceof SelfTestFailure ? error.message : `a tool gave ${code}`;
    const fix = 'Run it again with --log debug to see why, and leave the mouse and the keyboard alone meanwhile.';
    return { name, status: 'failed', detail, fix };
  }
}

export async function runSelfTest(pipeline: Pipeline): Promise<Finding[]> {
  const session = new TestSession(pipeline);
  const findings: Finding[] = [];
  const run = async (name: string, check: () => Promise<string>): Promise<void> => {
    findings.push(await findingOf(name, pipeline.services.log, check));
  };
  try {
    let displays: DisplayData[] = [];
    await run('launching', async () => {
      ({ displays } = await session.data<{ displays: DisplayData[] }>('da_list_displays'));
      await session.openWindow();
      return 'started a program, and found and focused its window';
    });
    // Without its own window, the self-test has nothing that it may touch.
    if (findings[0].status !== 'ok') return findings;
    await run('window capture', () => locateTarget(session).then(() => "a picture shows the window's content"));
    for (const display of displays)
      await run(`click on display ${display.id}`, () => checkClick(session, display, displays.length === 1));
    await run('typing', () => checkTyping(session));
    await run('clipboard', () => checkClipboard(session));
    await run('controls', () => checkControls(session));
    await run('menu', () => checkMenu(session));
    return findings;
  } finally {
    session.close();
  }
}
