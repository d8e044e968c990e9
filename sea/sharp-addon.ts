import { existsSync } from 'node:fs';
import { loadAddon, withUnpacked } from './unpack.ts';

export function loadSharp(loadLibrary: (file: string) => unknown): unknown {
  // libvips takes its random numbers from a library that every Windows has, but Wine 8 lacks.
  const lacksIt =
    process.platform === 'win32' && !existsSync(`${process.env.SystemRoot}\\System32\\bcryptprimitives.dll`);
  if (lacksIt) standIns.push(withUnpacked('wine', loadLibrary));
  return loadAddon('sharp');
}

/** A library that is collected is unloaded. */
const standIns: unknown[] = [];
