import { within } from '../../../base/async.ts';
import { DaError, messageOf, quote } from '../../../base/errors.ts';
import type { Point } from '../../../base/geometry.ts';
import type { Accessibility, Control, ControlAction, Tree } from '../../../desktop/accessibility.ts';
import type { WindowInfo } from '../../../desktop/engine.ts';
import type { Accessible } from './accessible.ts';
import { perform, setValue } from './acting.ts';
import { objectWithId } from './node.ts';
import { inspectControl, isControlCovered, readTree } from './reading.ts';
import { Registry } from './registry.ts';
import { findToplevel, type Toplevel } from './toplevels.ts';

const START_LIMIT_MS = 5000;
const PING_LIMIT_MS = 700;
const ANSWER_LIMIT_MS = 2000;

export class AtSpi implements Required<Omit<Accessibility, 'search' | 'options'>> {
  readonly registry: Registry;

  constructor(environment: NodeJS.ProcessEnv) {
    this.registry = new Registry(environment);
  }

  async describe(): Promise<string> {
    try {
      const programs = await within(START_LIMIT_MS, this.registry.all());
      if (!programs) throw new Error('it hangs');
      return `AT-SPI lists ${programs.length} programs`;
    } catch (error) {
      throw new DaError(
        'UNSUPPORTED',
        `AT-SPI does not answer (${messageOf(error)})`,
        'Install at-spi2-core, and log in again.',
      );
    }
  }

  async read(window: WindowInfo): Promise<Tree> {
    const toplevel = await this.#find(window);
    if (toplevel === 'silent') return { controls: [], gap: toplevel };
    // A menu does not say which window it belongs to, but only the focused one can have one open.
    return toplevel ? readTree(toplevel, window.isFocused) : { controls: [] };
  }

  inspect(window: WindowInfo, id: string): Promise<Control | undefined> {
    return this.#with(window, (toplevel) => inspectControl(toplevel, id));
  }

  async isCovered(window: WindowInfo, id: string, point: Point): Promise<boolean> {
    return (await this.#with(window, (toplevel) => isControlCovered(toplevel, id, point))) ?? false;
  }

  perform(window: WindowInfo, id: string, action: ControlAction): Promise<boolean> {
    return this.#act(window, id, (object) => perform(object, action));
  }

  setValue(window: WindowInfo, id: string, value: string): Promise<boolean> {
    return this.#act(window, id, (object) => setValue(object, value));
  }

  close(): void {
    this.registry.close();
  }

  async #act(window: WindowInfo, id: string, act: (object: Accessible) => Promise<boolean>): Promise<boolean> {
    const done = await this.#with(window, async ({ program }) => {
      const object = await objectWithId(program, id);
      return object && program.onOwnLine(object, act);
    });
    return done ?? false;
  }

  async #with<T>(window: WindowInfo, use: (toplevel: Toplevel) => Promise<T>): Promise<T | undefined> {
    const toplevel = await this.#find(window);
    if (!toplevel) return undefined;
    const answer = toplevel !== 'silent' && (await within(ANSWER_LIMIT_MS, Promise.all([use(toplevel)])));
    if (answer) return answer[0];
    throw new DaError(
      'TIMEOUT',
      `${quote(window.title)} does not answer`,
      'Wait until it responds, then check what was done.',
    );
  }

  async #find(window: WindowInfo): Promise<Toplevel | 'silent' | undefined> {
    if (window.isUnplaced) return undefined;
    // A desktop without the bus simply has no trees; `describe` says why.
    const programs = await within(
      PING_LIMIT_MS,
      this.registry.programsOf(window.pid).catch(() => []),
    );
    if (!programs?.length) return undefined;
    const answers = await Promise.all(programs.map((program) => program.answers(PING_LIMIT_MS)));
    const awake = programs.filter((_, index) => answers[index]);
    const found = awake.length > 0 && (await within(PING_LIMIT_MS, Promise.all([findToplevel(awake, window)])));
    return found ? found[0] : 'silent';
  }
}
