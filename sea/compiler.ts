// With V8's usual threshold, much of the time of the first screens that are read goes into optimising code that hardly
// runs. This one is four times as high, and still has the hot loops optimised.
const THRESHOLD = '--invocation-count-for-turbofan=12000';

/** A changed flag voids Node's cache of its own compiled code, so this waits until a worker has started from that. */
export function optimiseOnlyHotCode(): void {
  process.once('worker', (worker) =>
    worker.once('online', async () => (await import('node:v8')).setFlagsFromString(THRESHOLD)),
  );
}
