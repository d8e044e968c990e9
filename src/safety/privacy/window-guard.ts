// Marks the windows and popups that are off limits.
import { LRUCache } from 'lru-cache';
import { hasCode } from '../../base/errors.ts';
import type { Engine, Popup, WindowInfo, Windows } from '../../desktop/engine.ts';
import { DENIED_TITLE, offLimits } from '../../desktop/off-limits.ts';
import type { AppPolicy } from './app-policy.ts';
import { Survey } from './survey.ts';

const MAX_REMEMBERED_WINDOWS = 4096;
/**
 * A window manager may list a window a moment after it has announced it. So a clear survey is kept only for as long as
 * the last arrival lay back when it was made, and never longer than this.
 */
const MAX_CLEAR_MS = 2000;

/** What Tk, and programs that name no class, give their further windows. Only the process tells whose those are. */
const ANONYMOUS_APP = /^(Toplevel|Dialog|)$/;

type Verdict = ReturnType<AppPolicy['judge']>;

export class WindowGuard {
  readonly #windows: Windows | undefined;
  readonly #namesOf: (pid: number | undefined) => readonly string[];
  readonly #policy: AppPolicy;
  readonly #verdicts = new LRUCache<string, Verdict>({ max: MAX_REMEMBERED_WINDOWS });
  /** A survey that found nothing off limits holds for a while, unless a window or a popup appears. */
  #clear:
    | { readonly survey: Survey; readonly arrivals: number; readonly since: number; readonly until: number }
    | undefined;

  constructor({ windows, programs }: Engine, policy: AppPolicy) {
    this.#windows = windows;
    this.#namesOf = (pid) => (pid === undefined ? [] : (programs?.namesOf?.(pid) ?? []));
    this.#policy = policy;
  }

  /** A window that is off limits keeps its place among the others, and loses its title and the name of its program. */
  async list(): Promise<WindowInfo[]> {
    return this.#mark((await this.#windows?.list()) ?? []);
  }

  async popups(): Promise<Popup[]> {
    const popups = (await this.#windows?.popups()) ?? [];
    return popups.length === 0 ? popups : this.#markPopups(popups, await this.list());
  }

  /** It is never older than this call. */
  async survey(): Promise<Survey> {
    const arrivals = await this.#windows?.arrivals?.();
    const now = performance.now();
    const last = this.#clear?.arrivals === arrivals ? this.#clear : undefined;
    if (last && now < last.until) return last.survey;
    const [windows, popups = []] = await Promise.all([this.list(), this.#windows?.popups()]).catch((error: unknown) => {
      // A desktop that lists no windows has none that could be known as denied.
      if (hasCode(error, 'UNSUPPORTED') && !this.#policy.hasAllowList) return [[], []];
      throw error;
    });
    const survey = new Survey(windows, this.#markPopups(popups, windows), {
      deniesTheRest: this.#policy.hasAllowList,
      hasGap: !this.#windows || this.#windows.gap !== undefined,
    });
    const since = last?.since ?? now;
    const until = now + Math.min(now - since, MAX_CLEAR_MS);
    this.#clear = survey.isClear && arrivals !== undefined ? { survey, arrivals, since, until } : undefined;
    return survey;
  }

  async checkWindow(id: number): Promise<void> {
    if ((await this.list()).some((window) => window.id === id && window.isDenied)) throw offLimits();
  }

  #verdictOf({ id, pid, app }: WindowInfo): Verdict {
    const key = `${id} ${pid} ${app}`;
    const verdict = this.#verdicts.get(key) ?? this.#policy.judge([app, ...this.#namesOf(pid)]);
    this.#verdicts.set(key, verdict);
    return verdict;
  }

  /** A dialog shares its owner's verdict, also where another program draws it. One denied window denies its process. */
  #mark(windows: readonly WindowInfo[]): WindowInfo[] {
    const pidsOf = (verdict: Verdict): Set<number | undefined> =>
      new Set(windows.flatMap((window) => (this.#verdictOf(window) === verdict ? (window.pid ?? []) : [])));
    const deniedPids = pidsOf('denied');
    const allowedPids = pidsOf('allowed');
    const verdictInProcess = (window: WindowInfo): Verdict => {
      if (deniedPids.has(window.pid)) return 'denied';
      return allowedPids.has(window.pid) && ANONYMOUS_APP.test(window.app) ? 'allowed' : this.#verdictOf(window);
    };
    const byId = new Map(windows.map((window) => [window.id, window]));
    return windows.map((window) => {
      // A set's loop also visits what is added on the way, and ends even where two windows own each other.
      const family = new Set([window]);
      for (const { ownerId } of family) family.add(byId.get(ownerId ?? window.id) ?? window);
      const found = [...family].map(verdictInProcess);
      const isDenied = found.includes('denied') || (this.#policy.hasAllowList && !found.includes('allowed'));
      return isDenied ? { ...window, title: DENIED_TITLE, app: '', isDenied } : window;
    });
  }

  #markPopups(popups: readonly Popup[], windows: readonly WindowInfo[]): Popup[] {
    return popups.map((popup) => {
      const own = windows.filter(({ pid }) => pid !== undefined && pid === popup.pid);
      const verdict = this.#policy.judge(this.#namesOf(popup.pid));
      const isDenied =
        own.length > 0
          ? own.every((window) => window.isDenied)
          : verdict === 'denied' || (this.#policy.hasAllowList && verdict !== 'allowed');
      return isDenied ? { ...popup, isDenied } : popup;
    });
  }
}
