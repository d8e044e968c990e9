import { pathToFileURL } from 'node:url';
import { DaError, messageOf, quote } from '../../base/errors.ts';
import type { Engine } from '../../desktop/engine.ts';
import { refuseInBinary } from '../optional-package.ts';
import { connectPi } from './engine.ts';

const HOW_TO_GET =
  'Get pi-computer-use, and set DA_MCP_PI_LOADER to a module whose default export is a function that returns its platform backend.';

export async function connectLoader(file: string | undefined): Promise<Engine> {
  refuseInBinary('pi-helper');
  if (file === undefined) throw new DaError('UNSUPPORTED', 'the pi-helper engine has no loader', HOW_TO_GET);
  const { default: load } = await import(pathToFileURL(file).href).catch((error: unknown) => {
    throw new DaError('UNSUPPORTED', `${quote(file, 300)} did not load (${messageOf(error)})`, HOW_TO_GET);
  });
  if (typeof load === 'function') return connectPi(load);
  throw new DaError('UNSUPPORTED', `${quote(file, 300)} exports no function`, HOW_TO_GET);
}
