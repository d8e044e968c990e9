import { quote } from '../base/errors.ts';
import type { Engine, Launched, Programs } from '../desktop/engine.ts';
import type { Hook } from '../server/hook.ts';

export interface Exit {
  /** For a program that a signal ended, 128 and the signal's number. */
  readonly exitCode: number;
  /** The last 4 KB of stdout and stderr. */
  readonly output: string;
}

/** Learns how each launched program ends, since a crash explains the failures that follow it. */
export class ProgramExits implements Hook {
  /** A description of each program that has ended with an error. */
  readonly crashes: string[] = [];
  readonly #exits = new Map<Launched['pid'], Promise<Exit>>();
  #onCrash: ((description: string) => void) | undefined;

  constructor(onCrash: (description: string) => void) {
    this.#onCrash = onCrash;
  }

  wrapEngine(engine: Engine): Engine {
    const { programs } = engine;
    if (!programs) return engine;
    const launch: Programs['launch'] = async (command, options) => {
      const exit = Promise.withResolvers<Exit>();
      const onExit = ({ exitCode = 0, output = '' }: Launched): void => exit.resolve({ exitCode, output });
      void exit.promise.then((outcome) => this.#note(command.argv[0], outcome));
      const launched = await programs.launch(command, { ...options, onExit });
      this.#exits.set(launched.pid, exit.promise);
      if (launched.exitCode !== undefined) onExit(launched);
      return launched;
    };
    return { ...engine, programs: { ...programs, launch } };
  }

  async of(pid: Launched['pid']): Promise<Exit | undefined> {
    return this.#exits.get(pid);
  }

  /** The programs that end from now on do so because the desktop does. */
  stop(): void {
    this.#onCrash = undefined;
  }

  #note(program: string, { exitCode, output }: Exit): void {
    if (exitCode === 0 || !this.#onCrash) return;
    const description = `The program ${quote(program)} has ended with exit code ${exitCode}. Its last output:\n${output.trimEnd()}`;
    this.crashes.push(description);
    this.#onCrash(description);
  }
}
