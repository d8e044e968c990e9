// The program that shows the self-test's window, and reports what reaches it.
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning } from '../../base/processes.ts';
import type { Report } from './native-window.ts';
import { REQUEST_FILE, STATE_FILE, type WindowRequest } from './protocol.ts';

/** Undefined once the self-test has ended. */
function currentRequest(folder: string, selfTestPid: number): WindowRequest | undefined {
  if (!isRunning(selfTestPid)) return undefined;
  try {
    return readFileSync(join(folder, REQUEST_FILE), 'utf8') as WindowRequest;
  } catch {
    return undefined;
  }
}

export async function showTestWindow(folder: string, selfTestPid: number): Promise<void> {
  const report: Report = (change) => {
    if (currentRequest(folder, selfTestPid) !== undefined)
      appendFileSync(join(folder, STATE_FILE), `${JSON.stringify(change)}\n`);
  };
  const window =
    process.platform === 'win32'
      ? (await import('./win32-window.ts')).openWin32Window(report)
      : (await import('./gtk-window.ts')).openGtkWindow(report);
  let text = '';
  let done: WindowRequest = '';
  let restoreClipboard: (() => Promise<void>) | undefined;
  for (let request: WindowRequest | undefined = ''; request !== undefined && window.isOpen(); ) {
    if (window.text() !== text) {
      text = window.text();
      report({ text });
    }
    if (request && request !== done) {
      await restoreClipboard?.();
      restoreClipboard = request === 'save-clipboard' ? await window.saveClipboard() : undefined;
      done = request;
      report({ done });
    }
    window.handleEvent();
    request = currentRequest(folder, selfTestPid);
  }
  // The self-test may have been cut short.
  await restoreClipboard?.();
  window.close();
}
