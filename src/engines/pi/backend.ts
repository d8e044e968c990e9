// The part of pi-computer-use's platform backend that is used (its src/platform/types.ts and src/outline.ts).
import type { Point } from '../../base/geometry.ts';

export interface PiRect extends Point {
  readonly w: number;
  readonly h: number;
}

export interface PiTarget {
  readonly pid?: number;
  readonly windowId?: number;
  readonly rootRef?: string;
}

/** A window, or something that comes and goes over one. Its frame is in the desktop's points. */
export interface PiRoot extends PiTarget {
  readonly kind: string;
  readonly appName?: string;
  readonly title: string;
  /** 0 is the front. */
  readonly zOrder: number;
  readonly framePoints: PiRect;
  readonly scaleFactor: number;
  readonly isOnscreen: boolean;
  readonly isFocused: boolean;
  readonly isMinimized: boolean;
}

export interface PiNode {
  readonly ref: string;
  /** What `act` takes. It is good only with the look that it came in. */
  readonly wireRef?: string;
  readonly role: string;
  readonly subrole?: string;
  readonly identifier?: string;
  readonly title?: string;
  readonly description?: string;
  readonly value?: string;
  readonly canPress?: boolean;
  readonly canSetValue?: boolean;
  readonly canScroll?: boolean;
  readonly isTextInput?: boolean;
  /** In pixels of the look's image, or in points of the window if there is none. */
  readonly rect?: PiRect;
  readonly focused?: boolean;
  readonly offscreen?: boolean;
  readonly pictureOnly?: boolean;
  readonly truncated?: boolean;
  readonly children: readonly PiNode[];
}

export interface PiLook {
  readonly lookId: string;
  readonly window: { readonly framePoints: PiRect };
  readonly image?: { readonly jpegBase64: string; readonly width: number; readonly height: number };
  readonly outline: PiNode;
}

export type PiAction =
  | { action: 'press' | 'click'; params: { button?: 'left' | 'right' | 'middle'; clickCount?: number } }
  | { action: 'setText' | 'typeText'; params: { text: string } }
  | { action: 'keypress'; params: { keys: string[] } }
  | { action: 'scroll'; params: { scrollX: number; scrollY: number } }
  | { action: 'drag'; params: { path: Point[] } }
  | { action: 'moveMouse'; params: Record<string, never> };

export type PiActTarget = { ref: string } | Point | { focus: Point };

export type PiRequest = PiAction & { lookId: string; pid?: number; target: PiActTarget; policy: 'foreground' };

export interface PiBackend {
  readonly name: string;
  ensureReady(context: unknown, state: { lastPermissionCheckAt: number }): Promise<unknown>;
  listApps(): Promise<readonly { readonly pid: number; readonly appName: string }[]>;
  listRoots(query: { pid?: number }): Promise<readonly PiRoot[]>;
  getFrontmost(): Promise<PiTarget>;
  focusWindow(target: PiTarget): Promise<unknown>;
  observe(request: { target: PiTarget; readText: 'never'; includeImage: boolean }): Promise<PiLook>;
  act(request: PiRequest): Promise<{
    readonly outcome: 'worked' | 'didnt' | 'unknown';
    readonly error?: { readonly message?: string };
  }>;
  shutdown?(): unknown;
}

export type PiLoader = () => PiBackend | Promise<PiBackend>;
