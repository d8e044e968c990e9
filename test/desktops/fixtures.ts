// Desktops, servers and folders that end with the test that asked for them.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { onTestFinished } from 'vitest';
import { Agent } from './client.ts';
import { removeFolder } from './processes.ts';
import { X11Desktop } from './x11.ts';

export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'da-mcp-test-')));
  onTestFinished(() => removeFolder(folder));
  return folder;
}

export async function startDesktop(options = {}) {
  const desktop = await X11Desktop.start(options);
  onTestFinished(() => desktop.stop());
  return desktop;
}

export async function startAgent(options = {}) {
  const agent = await Agent.start(options);
  onTestFinished(() => agent.stop());
  return agent;
}

export async function startBoth(options = {}, env = {}) {
  const desktop = await startDesktop(options);
  return { desktop, agent: await startAgent({ env: { ...desktop.env, ...env } }) };
}

/** Makes an SVG drawing the wallpaper. */
export async function paint(desktop, shapes, { width = 1280, height = 720 } = {}) {
  const file = join(desktop.home, 'wallpaper.png');
  const svg = `<svg width="${width}" height="${height}" font-family="DejaVu Sans" font-size="15"><rect width="100%" height="100%" fill="#fff"/>${shapes}</svg>`;
  await sharp(Buffer.from(svg)).toFile(file);
  desktop.show(file);
}

export const textAt = (x, y, text) => `<text x="${x}" y="${y}">${text}</text>`;

/** The size of an image, and the box around its pixels of one colour. */
export async function locateColour(bytes, [red, green, blue]) {
  const { data, info } = await sharp(bytes).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  let [left, top, right, bottom] = [Infinity, Infinity, -1, -1];
  for (let at = 0; at < data.length; at += 3) {
    if (Math.abs(data[at] - red) + Math.abs(data[at + 1] - green) + Math.abs(data[at + 2] - blue) > 24) continue;
    const [x, y] = [(at / 3) % info.width, Math.floor(at / 3 / info.width)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), Math.max(bottom, y)];
  }
  return {
    size: [info.width, info.height],
    box: { x: left, y: top, width: right - left + 1, height: bottom - top + 1 },
  };
}

export function certificateFor(host) {
  const folder = scratchFolder();
  const [cert, key] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const subject = ['-subj', `/CN=${host}`, '-addext', `subjectAltName=DNS:${host}`];
  execFileSync(
    'openssl',
    [
      'req',
      '-x509',
      '-newkey',
      'ec',
      '-pkeyopt',
      'ec_paramgen_curve:P-256',
      '-nodes',
      ...subject,
      '-out',
      cert,
      '-keyout',
      key,
    ],
    { stdio: 'ignore' },
  );
  return { cert, key };
}

/** A folder of shell scripts that stand in for programs, each noting how it was called. */
export function standIns(scripts) {
  const folder = scratchFolder();
  const log = join(folder, 'calls');
  writeFileSync(log, '');
  for (const [name, script] of Object.entries(scripts))
    writeFileSync(join(folder, name), `#!/bin/sh\necho "${name} $*" >> '${log}'\n${script}\n`, { mode: 0o755 });
  return { folder, calls: () => readFileSync(log, 'utf8').split('\n').slice(0, -1) };
}
