import { randomUUID } from 'node:crypto';
import type { ReadAsset } from '../../base/assets.ts';
import { within } from '../../base/async.ts';
import { DaError, messageOf, quote } from '../../base/errors.ts';
import type { Engine } from '../../desktop/engine.ts';
import { PageSurface, pageScript } from '../page/page.ts';
import { reportCancelledQuestion, watchDialogs } from './dialogs.ts';
import { playwrightKeyboard, playwrightPointer } from './input.ts';
import type { PlaywrightPage } from './page.ts';

const ANSWER_TIMEOUT_MS = 20_000;
const TITLE_MS = 1000;

export const firstLineOf = (error: unknown): string => messageOf(error).split('\n')[0];

export async function navigate(page: PlaywrightPage, url: string): Promise<void> {
  await page.goto(url).catch((error: unknown) => {
    throw new DaError('NOT_FOUND', `${quote(url)} did not load (${firstLineOf(error)})`, 'Check the address.');
  });
}

async function answerOf<T>(page: PlaywrightPage, work: Promise<T>): Promise<T> {
  const answer = await within(
    ANSWER_TIMEOUT_MS,
    work.then(
      (value) => ({ value }),
      (error: unknown) => {
        if (!page.isClosed() && !/context was destroyed|navigat|Unable to capture/i.test(messageOf(error))) throw error;
        throw new DaError('STALE', 'the page was replaced meanwhile', 'Look at it again.');
      },
    ),
  );
  reportCancelledQuestion(page);
  if (answer) return answer.value;
  throw new DaError('TIMEOUT', 'the page does not answer', 'Wait for it, or open it again with da_launch.');
}

/** The page and its popups. Closing the engine leaves them open. */
export function connectPage(first: PlaywrightPage, readAsset: ReadAsset, { isOwnBrowser = false } = {}): Engine {
  const script = new Function(pageScript(readAsset)) as (request: unknown) => unknown;
  /** The one that is the screen comes first. */
  let pages: PlaywrightPage[] = [];
  const stopWatching: (() => void)[] = [];
  const adopt = (page: PlaywrightPage): void => {
    pages.push(page);
    page.on('popup', adopt);
    stopWatching.push(watchDialogs(page));
  };
  const open = (): PlaywrightPage[] => {
    pages = pages.filter((page) => !page.isClosed());
    return pages;
  };
  const current = (): PlaywrightPage => {
    const [page] = open();
    if (page) return page;
    throw new DaError('NO_DISPLAY', 'the page has been closed', 'Give the server an open page.');
  };
  adopt(first);

  const surface = new PageSurface<PlaywrightPage>({
    app: 'browser',
    run: (request) => answerOf(current(), current().evaluate(script, request)),
    // Hiding the caret would change the page's styles.
    screenshot: () => answerOf(current(), current().screenshot({ type: 'png', caret: 'initial', timeout: 0 })),
    tabs: async () => [...open()],
    titleOf: async (page) => (await within(TITLE_MS, page.title()).catch(() => undefined)) ?? '',
    async switchTo(page) {
      await page.bringToFront();
      pages = [page, ...pages.filter((other) => other !== page)];
    },
    navigate: (url) => navigate(current(), url),
  });
  return {
    id: `playwright ${randomUUID()}`,
    screen: surface.screen,
    pointer: playwrightPointer(current, () => surface.scale),
    keyboard: playwrightKeyboard(current, isOwnBrowser),
    windows: surface.windows,
    programs: surface.programs,
    accessibility: surface.accessibility({ withholdsValues: false }),
    isAlive: () => open().length > 0,
    async close() {
      for (const page of pages) page.off('popup', adopt);
      for (const stop of stopWatching) stop();
    },
  };
}
