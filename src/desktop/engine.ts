// What an engine provides: primitives in physical pixels. Everything composite is built once, above them.

import type { Frame } from '../base/frame.ts';
import type { Point, Rect } from '../base/geometry.ts';
import type { Accessibility } from './accessibility.ts';
import type { Key } from './input/keys.ts';
import type { Person } from './person.ts';
import type { Webview } from './webview.ts';
import type { WindowInfo } from './window-info.ts';

export interface Display {
  readonly name: string;
  readonly primary: boolean;
  readonly area: Rect;
  /** The system's own scale for text and controls. */
  readonly scaleFactor: number;
  readonly rotation: number;
}

export type StopWatching = () => void;

export interface Screen {
  displays(): Promise<Display[]>;
  /** Fills the frame with what its area shows now. The area lies within the rectangle around all displays. */
  capture(frame: Frame): Promise<void>;
  /** Throws if any way of capturing would get a blank picture now. */
  checkAccess?(): void;
  /** A hint that pixels have changed. It may miss changes, so waits also look now and then. */
  watch?(onChange: (area: Rect) => void): StopWatching;
}

export const BUTTONS = ['left', 'right', 'middle', 'back', 'forward'] as const;
export type Button = (typeof BUTTONS)[number];

export type Release = () => Promise<void>;

export interface Pointer {
  /** The system hides the pointer, so `position` is where this server last put it, and `UNSUPPORTED` before that. */
  readonly isHidden?: boolean;
  /** A press or a scroll may be asked for before the move that precedes it has ended. */
  readonly keepsOrder?: boolean;
  /** Throws if input may not go to one of the points. A gesture asks before it begins. */
  checkPath?(points: readonly Point[]): Promise<void>;
  /** Says that input is about to follow, so that the engine can ask what it must know meanwhile. */
  prepare?(): void;
  position(): Promise<Point>;
  move(to: Point): Promise<void>;
  press(button: Button): Promise<Release>;
  /** For a system that must be told a click whole, or how many belong together. */
  click?(button: Button, count: number): Promise<void>;
  /** Whole notches; positive is right and down. */
  scroll(dx: number, dy: number): Promise<void>;
}

/** The chords that move the caret and select text in a field, each list pressed in order. */
export interface EditingChords {
  readonly toLineEnd: readonly string[];
  readonly toTextEnd: readonly string[];
  readonly selectLine: readonly string[];
  readonly selectText: readonly string[];
}

export interface Keyboard {
  /** For a system whose fields do not follow the Home and End keys. */
  readonly editingChords?: EditingChords;
  /** Presses the keys in order, with whatever else the layout needs to produce them. */
  hold(keys: readonly Key[]): Promise<Release>;
  /** Types each piece as it comes. Pieces hold printable characters, `\n` and `\t`. */
  type(pieces: AsyncIterable<string>): Promise<void>;
}

export type { WindowInfo };

export interface Popup {
  readonly pid: number | undefined;
  readonly area: Rect;
  /** Its program is off limits. */
  readonly isDenied?: boolean;
}

/** `restore` undoes both `minimize` and `maximize`. `close` asks as the close button does, so the program may refuse. */
export type WindowChange = 'minimize' | 'maximize' | 'restore' | 'close';

export interface Windows {
  /** Which windows the list lacks, where the system hides some. */
  readonly gap?: string;
  /** Topmost first. */
  list(): Promise<WindowInfo[]>;
  /** Open menus and tooltips, which lie above all windows. */
  popups(): Promise<Popup[]>;
  /** Asks for the window to be restored, raised and focused. The caller checks the outcome. */
  activate(id: number): Promise<void>;
  /** Asks for this `area`, frame included, for a restored window. The caller checks the outcome. */
  place?(id: number, area: Rect): Promise<void>;
  /** The caller checks the outcome. */
  change?(id: number, change: WindowChange): Promise<void>;
  /** The window, or the part of one, that has the focus. Typing asks often, and calls `list` only after a change. */
  focused?(): Promise<number | undefined>;
  /** Ends once every click so far, from whoever it came, has had its effect on the focus. */
  focusSettled?(): Promise<void>;
  /** Ends once the focused program has handled the input so far. False if it has not done so within this time. */
  caughtUp?(limitMs: number): Promise<boolean>;
  /** Ends once a window's program takes events. False only if it is known to have taken none within this time. */
  responds?(id: number, limitMs: number): Promise<boolean>;
  /** A number that changes whenever a window or a popup has appeared. It is far cheaper than `list`. */
  arrivals?(): Promise<number>;
  watch?(onChange: () => void): StopWatching;
}

export interface Command {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
}

export interface LaunchOptions {
  /** The outcome is reported if the program ends within this time. */
  readonly watchMs: number;
  readonly outlivesServer: boolean;
  /** Called if the program ends while the server runs. */
  onExit?(outcome: Launched): void;
  readonly signal: AbortSignal;
}

/** There is no pid where a running program took a file over. */
export type Launched = { pid: number | null; exitCode?: number; output?: string; outputCut?: true; detached?: boolean };

export interface Programs {
  /** The environment in which a program joins this desktop. */
  readonly environment: NodeJS.ProcessEnv;
  /** Starts a program or an app, or opens a file or a URL. It never ends what it starts. */
  launch(command: Command, options: LaunchOptions): Promise<Launched>;
  /** The server's parent process, that one's parent, and so on. */
  ancestors(): readonly number[];
  /** The names of a process's executable, script or bundle. */
  namesOf?(pid: number): readonly string[];
  /** The command line that `launch` would run. */
  resolve?(command: Command): Promise<readonly string[]>;
}

export interface Clipboard {
  /** Undefined when it holds no text. */
  read(): Promise<string | undefined>;
  /** Whether the program that copied the text has marked it as a password. */
  isSecret?(): Promise<boolean>;
  write(text: string): Promise<void>;
}

/** A capability that the system lacks is absent. */
export interface Capabilities {
  readonly screen: Screen;
  readonly pointer?: Pointer;
  readonly keyboard?: Keyboard;
  readonly windows?: Windows;
  readonly programs?: Programs;
  readonly clipboard?: Clipboard;
  readonly accessibility?: Accessibility;
  readonly webview?: Webview;
  readonly person?: Person;
}

export interface Engine extends Capabilities {
  /** The same for every server that drives this desktop. */
  readonly id: string;
  /** Its trees leave out the values of fields, and a snapshot must not make up for that by reading the pixels. */
  readonly withholdsValues?: boolean;
  /** For a system that is still passing input on after it has taken it. Until this ends, no other action starts. */
  inputHandled?(): Promise<void>;
  /** False once the desktop has gone; the next call then connects anew. */
  isAlive(): boolean;
  /** Throws PERMISSION_DENIED if the system would refuse capture or input now, and otherwise says why it would not. */
  checkPermissions?(): string;
  /** Set for a desktop that the server started for itself, where no person sits. */
  readonly privateDesktop?: { readonly home: string };
  close(): Promise<void>;
}

export type ConnectEngine = () => Promise<Engine>;
