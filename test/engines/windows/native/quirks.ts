import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Outcome, type WindowsDesktop, windowsPath } from '../../../desktops/windows.ts';
import { Witness } from '../../../desktops/witness.ts';
import { COM_LIBRARIES, compile } from './compiler.ts';

/** The programs of quirks.c on one desktop. */
export class Quirks {
  readonly #desktop: WindowsDesktop;
  #count = 0;

  constructor(desktop: WindowsDesktop) {
    this.#desktop = desktop;
  }

  /** The command that starts one under a program name, and what it will report. */
  async command(mode: string, name = 'quirks'): Promise<{ argv: string[]; witness: Witness }> {
    const { folder } = this.#desktop;
    const original = join(folder, 'quirks.exe');
    const program = join(folder, `${name}.exe`);
    if (!existsSync(original)) await compile('gcc', ['-mwindows', '-o', original, 'quirks.c', ...COM_LIBRARIES]);
    if (!existsSync(program)) copyFileSync(original, program);
    const witness = new Witness(join(folder, `quirk-${++this.#count}`));
    return { argv: [windowsPath(program), mode, windowsPath(witness.file)], witness };
  }

  async open(mode: string, name?: string, ...args: string[]): Promise<Witness> {
    const { argv, witness } = await this.command(mode, name);
    this.#desktop.open([...argv, ...args]);
    return witness.ready();
  }

  /** Runs one that ends by itself. */
  async run(mode: string, ...args: string[]): Promise<Outcome> {
    return this.#desktop.run([...(await this.command(mode)).argv, ...args]);
  }
}
