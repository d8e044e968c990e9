import which from 'which';

export const chromiumPath = (): string =>
  which.sync('chromium', { nothrow: true }) ??
  which.sync('chromium-browser', { nothrow: true }) ??
  which.sync('google-chrome');

/** Keeps the browser off the network and out of the way. It refuses to run as root with its sandbox. */
export const CHROMIUM_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--password-store=basic',
  '--test-type',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
];
