import { DaError } from '../../../base/errors.ts';
import type { Point } from '../../../base/geometry.ts';
import type { Control, ControlAction, Tree } from '../../../desktop/accessibility.ts';
import type { WindowInfo } from '../../../desktop/engine.ts';
import type { AccessibilityService } from '../../accessibility-on-demand.ts';
import type { Access } from '../access.ts';
import { ComScope } from '../com/scope.ts';
import { Watchdog } from '../com/watchdog.ts';
import { Win } from '../constants.ts';
import { pidOf } from '../processes.ts';
import { openPopups } from '../surfaces.ts';
import type { Win32 } from '../win32.ts';
import { connectAutomation } from './automation.ts';
import { controlAt, Gathering, idOf, keyOf, type Place } from './controls.ts';
import { MSAA } from './msaa.ts';
import type { Element, Source } from './source.ts';
import { setStandardValue } from './standard-controls.ts';

/** A window, or one of its popups. */
interface Root extends Place {
  readonly id: number;
}

interface Found {
  readonly root: Root;
  readonly path: readonly Element[];
  readonly element: Element;
}

function unanswered({ app }: WindowInfo): never {
  throw new DaError('TIMEOUT', `${app || 'the program'} does not answer`, 'Wait for it, and try again.');
}

export class Service implements AccessibilityService {
  readonly #api: Win32;
  readonly #access: Access;
  readonly #source: Source;
  readonly #watchdog: Watchdog;
  /** Holds the source's own objects. */
  readonly #shared: ComScope;

  static async start(api: Win32, access: Access): Promise<Service> {
    // This puts the pool's threads into one apartment, so that any of them can call any object.
    api.CoIncrementMTAUsage(Buffer.alloc(8));
    const shared = new ComScope(api);
    return new Service(shared, access, (await connectAutomation(shared)) ?? MSAA);
  }

  private constructor(shared: ComScope, access: Access, source: Source) {
    this.#api = shared.api;
    this.#access = access;
    this.#source = source;
    this.#watchdog = new Watchdog(shared.api);
    this.#shared = shared;
  }

  close(): Promise<void> {
    return this.#watchdog.close(this.#shared);
  }

  describe(): Promise<string> {
    return this.#source.describe(this.#shared);
  }

  read(window: WindowInfo): Promise<Tree> {
    const gathering = new Gathering((id) => Number(this.#api.GetAncestor(id, Win.GA_ROOT)) === id);
    const gather = async (com: ComScope): Promise<Tree> => {
      for (const root of this.#rootsOf(window)) {
        const element = await this.#source.root(com, root.id);
        if (element) await gathering.add(element, root);
      }
      return gathering.tree(false);
    };
    return this.#watchdog.run(window.id, gather, () => gathering.tree(true));
  }

  inspect(window: WindowInfo, id: string): Promise<Control | undefined> {
    return this.#with(window, id, (_, { root, path }) => controlAt(path, root));
  }

  async isCovered(window: WindowInfo, id: string, point: Point): Promise<boolean> {
    const isCovered = await this.#with(window, id, async (com, { root, path, element }) => {
      const hits = await this.#source.keysAt(com, root.id, point);
      // Where a control lets the pointer through, or its program cannot tell, the answer is one of its containers.
      return hits.length > 0 && !hits.includes(element.key) && !path.some(({ key }) => key === hits.at(-1));
    });
    return isCovered ?? false;
  }

  async perform(window: WindowInfo, id: string, action: ControlAction): Promise<boolean> {
    // Each dialog that a press opens may keep a thread.
    if (action === 'press' && this.#watchdog.hasAbandonedCalls) return false;
    return this.#act(
      window,
      id,
      async (_, element) =>
        (action === 'scrollIntoView' || !element.states.includes('disabled')) && element.perform(action),
    );
  }

  setValue(window: WindowInfo, id: string, value: string): Promise<boolean> {
    return this.#act(window, id, async (com, element) => {
      if (value.includes('\0') || element.states.some((state) => state === 'disabled' || state === 'readonly'))
        return false;
      return (await setStandardValue(com, element.window, value)) ?? element.setValue(value);
    });
  }

  /** Its open menus, and then the window. They come first so that no limit cuts them. */
  #rootsOf({ id, pid, isFocused }: WindowInfo): Root[] {
    const isOurs = (popup: number): boolean =>
      Number(this.#api.GetAncestor(popup, Win.GA_ROOTOWNER)) === id || (isFocused && pidOf(this.#api, popup) === pid);
    const open = openPopups(this.#api).filter((popup) => isOurs(popup.id));
    const popups = open.map(({ area }) => area);
    return [...open.map((popup) => popup.id), id].map((each) => ({ id: each, isInPopup: each !== id, popups }));
  }

  async #act(
    window: WindowInfo,
    id: string,
    act: (com: ComScope, element: Element) => Promise<boolean>,
  ): Promise<boolean> {
    this.#access.checkInput(window.id);
    return (await this.#with(window, id, (com, { element }) => act(com, element), true)) ?? false;
  }

  /** Undefined if the control is gone. `ifSent` is the result of an action whose call has not returned. */
  #with<T>(
    window: WindowInfo,
    id: string,
    use: (com: ComScope, found: Found) => Promise<T>,
    ifSent?: T,
  ): Promise<T | undefined> {
    const job = async (com: ComScope): Promise<T | undefined> => {
      for (const root of this.#rootsOf(window)) {
        const path = await this.#source.pathTo(com, root.id, keyOf(id));
        const element = path.at(-1);
        if (element && idOf(element) === id) return use(com, { root, path, element });
      }
      return undefined;
    };
    return this.#watchdog.run(window.id, job, (hasActed) => (hasActed ? ifSent : unanswered(window)));
  }
}
