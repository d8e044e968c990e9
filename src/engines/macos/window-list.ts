// Which of the window server's surfaces are windows, as a person would count them. Only their apps know for sure.
import { allFinished } from '../../base/async.ts';
import type { Access } from './access.ts';
import { Mac } from './constants.ts';
import { Element, unlessSilent, windowsOf } from './element.ts';
import type { Frameworks } from './frameworks.ts';
import { Pool } from './objects.ts';
import { isPopupLevel, isWindowLevel, type Surface, shownSurfaces, unshownSurfaces } from './surfaces.ts';

/** Windows are listed often, so a hung app gets only this many seconds to answer. */
const LIST_ANSWER_LIMIT_S = 0.25;

type Titles = ReadonlyMap<number, string>;

async function askTitles(pool: Pool, pid: number): Promise<Titles> {
  const titles = new Map<number, string>();
  for (const [id, window] of await windowsOf(Element.app(pool, pid).limited(LIST_ANSWER_LIMIT_S)))
    titles.set(id, (await window.get('AXTitle')).text() ?? '');
  return titles;
}

export class WindowList {
  readonly #api: Frameworks;
  readonly #access: Access;
  /** Each app's last answer, which is used while that app hangs. */
  readonly #titles = new Map<number, Titles>();

  constructor(api: Frameworks, access: Access) {
    this.#api = api;
    this.#access = access;
  }

  /** Topmost first. */
  async shown(): Promise<Surface[]> {
    return this.#windowsAmong(shownSurfaces(this.#api, isWindowLevel));
  }

  async all(): Promise<Surface[]> {
    const { mayRecord, mayControl } = this.#access;
    if (!mayRecord && !mayControl) throw this.#access.refusal('Screen Recording', 'Accessibility');
    const shown = shownSurfaces(this.#api, isWindowLevel);
    // Nearly every app keeps some blank surfaces out of sight, which are not worth a question.
    const unshown = unshownSurfaces(this.#api).filter(
      (surface) => (surface.title || !mayRecord) && !shown.some(({ id }) => id === surface.id),
    );
    const surfaces = [...shown, ...unshown];
    for (const pid of this.#titles.keys())
      if (!surfaces.some((surface) => surface.pid === pid)) this.#titles.delete(pid);
    return this.#windowsAmong(surfaces);
  }

  /** Menus and tooltips, and the sheets and popovers that lie above every window. */
  async popups(): Promise<Surface[]> {
    const shown = shownSurfaces(this.#api, (level) => isWindowLevel(level) || isPopupLevel(level));
    const windows = await this.#windowsAmong(shown.filter(({ level }) => isWindowLevel(level)));
    const top = shown.findIndex(({ id }) => id === windows.at(0)?.id);
    return top < 0 ? shown : shown.slice(0, top);
  }

  /** Which of these windows has the focus. Where no app says, it is the topmost ordinary one. */
  async focusedAmong(windows: readonly Surface[]): Promise<number | undefined> {
    const shown = windows.filter(({ isOnScreen }) => isOnScreen);
    const top = shown.find(({ level }) => level === Mac.kCGNormalWindowLevel);
    if (!this.#access.mayControl) return top?.id;
    return Pool.during(this.#api, async (pool) => {
      // Chromium's apps are missing from the system's answer until their accessibility is on.
      const front = (await unlessSilent(Element.system(pool).get('AXFocusedApplication')))?.element();
      const pid = front?.pid ?? top?.pid;
      if (pid === undefined) return undefined;
      const said = await unlessSilent(
        Element.app(pool, pid).limited(LIST_ANSWER_LIMIT_S).getAll(['AXFrontmost', 'AXFocusedWindow']),
      );
      if (!front && said?.AXFrontmost.number() === 0) return undefined;
      const window = said?.AXFocusedWindow.element();
      const id = window && (await unlessSilent(window.windowId()));
      // A sheet has a number of its own, and lies on its app's topmost window.
      const own = shown.filter((surface) => surface.pid === pid);
      return (own.find((surface) => surface.id === id) ?? own.at(0))?.id;
    });
  }

  async #windowsAmong(surfaces: readonly Surface[]): Promise<Surface[]> {
    const isPlain = ({ isOnScreen, title }: Surface): boolean => isOnScreen && Boolean(title);
    const doubted = this.#access.mayControl ? surfaces.filter((surface) => !isPlain(surface)) : [];
    await Pool.during(this.#api, (pool) =>
      allFinished(
        [...new Set(doubted.map(({ pid }) => pid))].map(async (pid) => {
          const titles = await unlessSilent(askTitles(pool, pid));
          if (titles) this.#titles.set(pid, titles);
        }),
      ),
    );
    return surfaces.flatMap((surface) => {
      if (isPlain(surface)) return surface;
      const titles = this.#titles.get(surface.pid);
      if (titles?.has(surface.id)) return { ...surface, title: surface.title || titles.get(surface.id) };
      // An app that names no windows at all may just lack accessibility.
      return surface.isOnScreen && !titles?.size && surface.level === Mac.kCGNormalWindowLevel ? surface : [];
    });
  }
}
