// Playwright answers a page's questions with Cancel unless someone listens. An action that met that must not pass for done.
import { DaError, quote } from '../../base/errors.ts';
import type { PlaywrightDialog, PlaywrightPage } from './page.ts';

const cancelledQuestions = new WeakMap<PlaywrightPage, string>();

/** Answers the page's dialogs as Playwright would, unless the page's owner listens too. Returns the way to stop. */
export function watchDialogs(page: PlaywrightPage): () => void {
  const answer = (dialog: PlaywrightDialog): void => {
    if ((page.listenerCount?.('dialog') ?? 1) > 1) return;
    if (dialog.type() === 'confirm' || dialog.type() === 'prompt') cancelledQuestions.set(page, dialog.message());
    (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => undefined);
  };
  page.on('dialog', answer);
  return () => page.off('dialog', answer);
}

/** Throws once for each question that was cancelled. */
export function reportCancelledQuestion(page: PlaywrightPage): void {
  const question = cancelledQuestions.get(page);
  if (!cancelledQuestions.delete(page)) return;
  throw new DaError(
    'UNSUPPORTED',
    `the page asked ${quote(question ?? '')}, and the playwright engine can only answer Cancel`,
    'Use a browser on the desktop for this step.',
    { hasActed: true },
  );
}
