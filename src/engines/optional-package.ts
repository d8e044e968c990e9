// Packages that users install beside da-mcp if they want the engine that needs them.
import { createRequire } from 'node:module';
import { isSea } from 'node:sea';
import { DaError } from '../base/errors.ts';
import { NAME } from '../base/product.ts';

const howToGet = (name: string): string => `\`npm install ${name}\` beside it, with --global if ${NAME} is global`;

export function refuseInBinary(engine: string, name?: string): void {
  if (!isSea()) return;
  throw new DaError(
    'UNSUPPORTED',
    `the ${engine} engine works from the npm package, and this is the single binary`,
    `Install the ${NAME} package with npm${name ? `, run ${howToGet(name)}` : ''}, and start the server from there.`,
  );
}

/** The file to load. */
export function optionalPackage(engine: string, name: string): string {
  refuseInBinary(engine, name);
  try {
    return createRequire(import.meta.url).resolve(name);
  } catch {
    throw new DaError(
      'UNSUPPORTED',
      `${NAME} lacks ${name}, which the ${engine} engine needs`,
      `Run ${howToGet(name)}.`,
    );
  }
}
