// A witness is a real window that reports what it receives. Each has the same parts: a 300x150 pad, a text field,
// a button "Press here" that shows "Pressed N times", and a checkbox "Remember me".

import { type ChildProcess, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text as readText } from 'node:stream/consumers';
import { CHROMIUM_FLAGS, chromiumPath } from './chromium.ts';
import { until } from './processes.ts';
import { IS_WINE, type WindowsDesktop, windowsPath } from './windows.ts';

export const PAD = { colour: [200, 30, 90], width: 300, height: 150 };
export const TITLE = 'Witness';

type WitnessEvent = { readonly type: string; readonly text?: string };

/** What a witness needs of a desktop. */
interface Host {
  readonly home: string;
  open(argv: readonly string[]): ChildProcess;
}

export class Witness {
  /** The window appends one JSON object a line to it. */
  readonly file: string;
  process?: ChildProcess;
  #seen = 0;

  constructor(file: string) {
    this.file = file;
  }

  #all(): WitnessEvent[] {
    return existsSync(this.file)
      ? readFileSync(this.file, 'utf8')
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line))
      : [];
  }

  /** Those since `forget`. Points are relative to the pad. */
  events(...types: string[]): WitnessEvent[] {
    return this.#all()
      .slice(this.#seen)
      .filter(({ type }) => types.includes(type));
  }

  forget() {
    this.#seen = this.#all().length;
  }

  text() {
    return this.#all().findLast(({ type }) => type === 'text')?.text ?? '';
  }

  async ready() {
    await until('the witness', () => this.events('ready').length, 60_000);
    return this;
  }
}

export function openGtkWitness(desktop: Host) {
  const witness = new Witness(join(desktop.home, 'gtk-events'));
  witness.process = desktop.open(['/usr/bin/python3', join(import.meta.dirname, 'witness-gtk.py'), witness.file]);
  return witness.ready();
}

export async function serveWitnessPage(folder: string, page = 'witness.html') {
  const witness = new Witness(join(folder, 'page-events'));
  const server = createServer(async (request, response) => {
    if (request.method === 'POST') appendFileSync(witness.file, await readText(request));
    response.setHeader('content-type', 'text/html; charset=utf-8');
    response.end(request.method === 'GET' ? readFileSync(join(import.meta.dirname, page)) : '');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { witness, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}

export async function openChromiumWitness(desktop: Host, page?: string, hash = '') {
  const { witness, url } = await serveWitnessPage(desktop.home, page);
  desktop.open([
    chromiumPath(),
    ...CHROMIUM_FLAGS,
    `--user-data-dir=${desktop.home}/chromium`,
    '--window-size=600,500',
    `--app=${url}${hash}`,
  ]);
  return witness.ready();
}

export function openWin32Witness(desktop: WindowsDesktop) {
  const [program, witness] = [join(desktop.folder, 'witness.exe'), new Witness(join(desktop.folder, 'win32-events'))];
  execFileSync(IS_WINE ? 'x86_64-w64-mingw32-gcc' : 'gcc', [
    '-mwindows',
    '-o',
    program,
    join(import.meta.dirname, 'witness-win32.c'),
  ]);
  desktop.open([windowsPath(program), windowsPath(witness.file)]);
  return witness.ready();
}
