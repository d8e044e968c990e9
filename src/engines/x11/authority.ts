// Finds a display's cookie in an Xauthority file. The x11 package can only read the file that `process.env` names.

import { readFile } from 'node:fs/promises';
import { isIPv4 } from 'node:net';
import { homedir, hostname } from 'node:os';
import { join } from 'node:path';
import x11 from 'x11';

const FAMILY_INTERNET = 0;
const FAMILY_LOCAL = 256;
const FAMILY_WILD = 65_535;
const SCHEME = 'MIT-MAGIC-COOKIE-1';

export interface Cookie {
  readonly name: string;
  readonly data: string;
}

/** An entry is a family and four counted strings: the address, the display's number, the scheme and the cookie. */
function* entriesOf(file: Buffer): Generator<{ family: number; fields: string[] }> {
  let at = 0;
  while (at + 2 <= file.length) {
    const family = file.readUInt16BE(at);
    const fields: string[] = [];
    at += 2;
    while (fields.length < 4 && at + 2 <= file.length) {
      const start = at + 2;
      at = start + file.readUInt16BE(at);
      fields.push(file.toString('latin1', start, at));
    }
    if (fields.length === 4 && at <= file.length) yield { family, fields };
  }
}

/** As in Xlib, a file that is missing or unreadable gives an empty cookie, since the server may ask for none. */
export async function cookieFor(display: string, authorityFile: string | undefined): Promise<Cookie> {
  const { host, displayNum } = x11.parseDisplay(display);
  const isRemote = isIPv4(host) && host !== '127.0.0.1';
  const ownFamily = isRemote ? FAMILY_INTERNET : FAMILY_LOCAL;
  const ownAddress = isRemote ? String.fromCharCode(...host.split('.').map(Number)) : hostname();
  const file = await readFile(authorityFile || join(homedir(), '.Xauthority')).catch(() => Buffer.alloc(0));
  for (const { family, fields } of entriesOf(file)) {
    const [address, number, name, data] = fields;
    const isThisHost = family === FAMILY_WILD || (family === ownFamily && address === ownAddress);
    if (isThisHost && (number === '' || number === String(displayNum)) && name === SCHEME) return { name, data };
  }
  return { name: '', data: '' };
}
