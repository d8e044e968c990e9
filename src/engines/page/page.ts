// What is the same for every engine whose screen is a web page.
import type { ReadAsset } from '../../base/assets.ts';
import { DaError, hasCode, quote } from '../../base/errors.ts';
import { copyArea, type Frame } from '../../base/frame.ts';
import { intersection, type Rect } from '../../base/geometry.ts';
import type { Accessibility } from '../../desktop/accessibility.ts';
import type { Programs, Screen, Windows } from '../../desktop/engine.ts';
import { isUrl, takesNoArguments } from '../../desktop/launching.ts';
import { decodePicture, shrink, toFrame } from '../../vision/picture.ts';
import { pageAccessibility } from './accessibility.ts';
import type { Ask, PageScript, View } from './requests.ts';

/** A scroll bar, which some drivers leave out of a screenshot, is a smaller share of the width than this. */
const MIN_RESCALING = 0.1;
const MAX_LOOKS_WHILE_NAVIGATING = 4;
const ONLY_LOOKS: readonly (keyof PageScript)[] = [
  'view',
  'read',
  'readEverywhere',
  'readDocument',
  'options',
  'inspect',
  'isCovered',
  'query',
];

/** Calls fail with `STALE` when the page is replaced under them. */
export interface PageDriver<Tab> {
  readonly app: string;
  /** Runs the page script with this as its one argument. */
  run(request: [name: string, args: unknown[]]): Promise<unknown>;
  /** Of the viewport. */
  screenshot(): Promise<Uint8Array>;
  /** The one that is the screen comes first. */
  tabs(): Promise<Tab[]>;
  /** For a tab that has not been the screen yet. */
  titleOf(tab: Tab): Promise<string>;
  switchTo(tab: Tab): Promise<void>;
  navigate(url: string): Promise<void>;
}

/** A function's body. */
export const pageScript = (readAsset: ReadAsset): string => new TextDecoder().decode(readAsset('page-script.js'));

/** Only for what changes nothing. */
async function despiteNavigation<T>(look: () => Promise<T>): Promise<T> {
  for (let looks = 1; ; looks++) {
    try {
      return await look();
    } catch (error) {
      if (!hasCode(error, 'STALE') || looks === MAX_LOOKS_WHILE_NAVIGATING) throw error;
    }
  }
}

const areaOf = ({ width, height }: View): Rect => ({ x: 0, y: 0, width, height });

export class PageSurface<Tab> {
  readonly #driver: PageDriver<Tab>;
  readonly #tabs = new Map<Tab, { readonly id: number; title?: string }>();
  #lastId = 0;
  #lastView: View | undefined;

  constructor(driver: PageDriver<Tab>) {
    this.#driver = driver;
  }

  readonly ask: Ask = (name, ...args) => {
    const run = () => this.#driver.run([name, args]) as Promise<ReturnType<PageScript[typeof name]>>;
    return ONLY_LOOKS.includes(name) ? despiteNavigation(run) : run();
  };

  /** Physical pixels in one CSS pixel, as of the last look. Every tool looks before it aims. */
  get scale(): number {
    return this.#lastView?.scale ?? 1;
  }

  readonly screen: Screen = {
    displays: async () => {
      const view = await this.#view();
      return [{ name: 'page', primary: true, area: areaOf(view), scaleFactor: view.scale, rotation: 0 }];
    },
    capture: (frame) => this.#capture(frame),
  };

  readonly windows: Windows = {
    list: async () => {
      const view = await this.#view();
      const tabs = await this.#driver.tabs();
      for (const known of this.#tabs.keys()) if (!tabs.includes(known)) this.#tabs.delete(known);
      return Promise.all(
        tabs.map(async (tab, place) => {
          const known = this.#tabs.get(tab) ?? { id: ++this.#lastId };
          this.#tabs.set(tab, known);
          const isScreen = place === 0;
          if (isScreen) known.title = view.title;
          return {
            id: known.id,
            pid: undefined,
            app: this.#driver.app,
            title: known.title ?? (await this.#driver.titleOf(tab)),
            area: areaOf(view),
            isVisible: isScreen,
            isFocused: isScreen,
            isShell: false,
          };
        }),
      );
    },
    popups: async () => [],
    activate: async (id) => {
      for (const [tab, known] of this.#tabs) if (known.id === id) await this.#driver.switchTo(tab);
    },
  };

  readonly programs: Programs = {
    environment: {},
    ancestors: () => [],
    launch: async ({ argv: [url, ...rest] }) => {
      // Any other scheme would run a script, or reach the browser's own settings.
      if (!isUrl(url) || !/^(https?|file):/i.test(url)) {
        throw new DaError(
          'UNSUPPORTED',
          `the screen is a web page, which cannot open ${quote(url)}`,
          'Give an http, https or file URL.',
        );
      }
      if (rest.length > 0) throw takesNoArguments(url);
      await this.#driver.navigate(url);
      return { pid: null };
    },
  };

  accessibility({ withholdsValues }: { withholdsValues: boolean }): Accessibility {
    return pageAccessibility(this.ask, !withholdsValues);
  }

  async #view(): Promise<View> {
    const view = await this.ask('view');
    if (view.width * view.height === 0)
      throw new DaError('NO_DISPLAY', 'the page has no size yet, or is hidden', 'Try again when its window shows.');
    this.#lastView = view;
    return view;
  }

  async #capture(frame: Frame): Promise<void> {
    const view = this.#lastView ?? (await this.#view());
    let picture = await decodePicture(await despiteNavigation(() => this.#driver.screenshot()));
    // Some drivers give CSS pixels.
    if (Math.abs(picture.width / view.width - 1) > MIN_RESCALING) {
      const height = Math.round((picture.height * view.width) / picture.width);
      picture = await shrink(picture, { width: view.width, height });
    }
    const whole = toFrame(picture, { x: 0, y: 0, width: picture.width, height: picture.height });
    const part = intersection(whole.area, frame.area);
    frame.pixels.fill(0);
    if (part) copyArea(whole, frame, part);
  }
}
