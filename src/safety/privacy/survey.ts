// What on the desktop is off limits at one moment.
import { DaError } from '../../base/errors.ts';
import { contains, type Point, type Rect } from '../../base/geometry.ts';
import { subtract } from '../../base/regions.ts';
import type { Popup, WindowInfo } from '../../desktop/engine.ts';
import { offLimits } from '../../desktop/off-limits.ts';

interface Layer {
  readonly area: Rect;
  readonly isDenied?: boolean;
  readonly isClickThrough?: boolean;
}

export interface SurveyRules {
  /** Whether what belongs to no window, such as the wallpaper, is off limits. */
  readonly deniesTheRest: boolean;
  /** Whether the system leaves some windows out of its list. */
  readonly hasGap: boolean;
}

export class Survey {
  /** Nothing that shows, or has the focus, is off limits. */
  readonly isClear: boolean;
  readonly #windows: readonly WindowInfo[];
  /** Topmost first. */
  readonly #layers: readonly Layer[];
  readonly #deniesTheRest: boolean;
  readonly #isPlaceUnknown: boolean;
  readonly #hasAllowedPopup: boolean;

  /** The windows and the popups are marked already, and come topmost first. */
  constructor(windows: readonly WindowInfo[], popups: readonly Popup[], { deniesTheRest, hasGap }: SurveyRules) {
    const visible = windows.filter((window) => window.isVisible);
    // A popup without a window of its program may be a transparent overlay, so it is not trusted to cover anything.
    const menus = popups.filter(
      ({ isDenied, pid }) => isDenied || visible.some((window) => window.pid === pid && !window.isShell),
    );
    this.#windows = windows;
    this.#layers = [...menus, ...visible.filter((window) => !window.isUnplaced)];
    // Where an allowed window could be anywhere, no place is known to lie outside it.
    this.#deniesTheRest = deniesTheRest && !visible.some((window) => window.isUnplaced);
    this.#hasAllowedPopup = menus.some(({ isDenied }) => !isDenied);
    this.#isPlaceUnknown = visible.some((window) => window.isDenied && window.isUnplaced) || (deniesTheRest && hasGap);
    this.isClear = !deniesTheRest && ![...popups, ...visible].some(({ isDenied }) => isDenied) && !this.isFocusDenied;
  }

  get isFocusDenied(): boolean {
    const focused = this.#windows.find((window) => window.isFocused);
    return focused ? focused.isDenied === true : this.#deniesTheRest && !this.#hasAllowedPopup;
  }

  /** The parts of an area that must not be seen. */
  hiddenIn(area: Rect): Rect[] {
    this.#requirePlaces();
    const layers = this.#deniesTheRest ? [...this.#layers, { area, isDenied: true }] : this.#layers;
    const covers: Rect[] = [];
    return layers.flatMap((layer) => {
      if (layer.isDenied) return subtract(layer.area, covers);
      if (!layer.isClickThrough) covers.push(layer.area);
      return [];
    });
  }

  /** The pointer may rest on the wallpaper in any case, so that it can cross from one window to another. */
  isDeniedAt(point: Point, { toPress }: { toPress: boolean }): boolean {
    this.#requirePlaces();
    const layer = this.#layers.find(({ area, isClickThrough }) => !isClickThrough && contains(area, point));
    return layer ? layer.isDenied === true : this.#deniesTheRest && toPress;
  }

  checkPress(point: Point): void {
    if (this.isDeniedAt(point, { toPress: true })) throw offLimits('what lies at that point');
  }

  #requirePlaces(): void {
    if (!this.#isPlaceUnknown) return;
    throw new DaError(
      'PERMISSION_DENIED',
      'a program that is off limits may be on the screen, and this desktop does not tell where',
      'Ask the user to close it, or to start the server with --headless.',
    );
  }
}
