import { Worker } from 'node:worker_threads';
import { onExit } from 'signal-exit';

const LAST_REQUEST_MS = 2000;

const DELETE_AND_REPORT = `
  const { url, done } = require('node:worker_threads').workerData;
  const report = () => { Atomics.store(done, 0, 1); Atomics.notify(done, 0); };
  require('node:http').request(url, { method: 'DELETE', agent: false }, report).on('error', report).end();
`;

/**
 * Deletes a session if the program ends without closing the server, by `process.exit` or a signal. The event loop
 * will not run again, so a worker thread sends the request while this one waits. Returns a function that cancels this.
 */
export function deleteOnExit(url: URL): () => void {
  return onExit(() => {
    const done = new Int32Array(new SharedArrayBuffer(4));
    new Worker(DELETE_AND_REPORT, { eval: true, execArgv: [], workerData: { url: url.href, done } }).unref();
    Atomics.wait(done, 0, 0, LAST_REQUEST_MS);
  });
}
