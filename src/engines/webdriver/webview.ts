import { DaError, quote } from '../../base/errors.ts';
import type { Selection, Webview } from '../../desktop/webview.ts';
import type { Ask, Refusal } from '../page/requests.ts';
import type { Connection } from './connection.ts';

const ELEMENT_KEY = 'element-6066-11e4-a52e-4f735466cecf';

function accepted<Answer extends object>({ selector }: Selection, answer: Answer | Refusal): Answer {
  if (!('refusal' in answer)) return answer;
  const name = quote(selector);
  const waitForIt = 'Check the selector, or wait for it with da_tauri_wait.';
  const errors: Record<Refusal['refusal'], ConstructorParameters<typeof DaError>> = {
    invalid: ['INVALID_ARGUMENT', `${name} is not a CSS selector`, 'Correct it; to go by a label, use da_click_text.'],
    missing: ['NOT_FOUND', `nothing matches ${name}`, waitForIt],
    hidden: ['NOT_FOUND', `what matches ${name} is hidden`, waitForIt],
    several: ['AMBIGUOUS', `${name} matches ${answer.detail}`, 'Narrow the selector, or give index.'],
    disabled: ['DISABLED', `${name} is disabled`, 'Do what enables it first.'],
    covered: ['NOT_FOUND', `${name} is covered by ${answer.detail}, so it was not clicked`, 'Close that first.'],
    uneditable: ['INVALID_ARGUMENT', `${name} takes no text`, 'Name a field that can be edited, or use da_element.'],
  };
  throw new DaError(...errors[answer.refusal]);
}

export function createWebview(connection: Connection, ask: Ask): Webview {
  return {
    launch: connection.launch,
    attach: connection.attach,
    close: connection.close,
    async status() {
      const session = await connection.find();
      if (!session) return { state: 'none' };
      try {
        const { title, url } = await ask('view');
        return { state: 'ready', ...session.facts, title, url };
      } catch (error) {
        if (!(error instanceof DaError)) throw error;
        return session.isOpen ? { state: 'silent', ...session.facts } : { state: 'none' };
      }
    },
    query: async (query) => accepted(query, await ask('query', query)),
    async click(selection, signal) {
      const session = await connection.need();
      const match = accepted(selection, await ask('reach', selection));
      // The driver's own click, as some embedded drivers make none of a press and a release.
      const locator = { using: 'css selector', value: selection.selector };
      const elements = await session.command<Record<string, string>[]>('POST', '/elements', locator, signal);
      const id = elements.at(match.index)?.[ELEMENT_KEY];
      if (id === undefined || elements.length !== match.among)
        throw new DaError('STALE', 'the page changed, so nothing was clicked', 'Look at it again.');
      await session.command('POST', `/element/${encodeURIComponent(id)}/click`, {}, signal);
      return match;
    },
    async edit(selection, clear, signal) {
      // The look shows that the page answers, so that a call given up meanwhile clears nothing later.
      await ask('view');
      signal.throwIfAborted();
      return accepted(selection, await ask('edit', selection, clear));
    },
  };
}
