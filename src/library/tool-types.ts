// The built-in tools' arguments and data by name. The arguments derive from the tools' schemas.
import type * as z from 'zod';
import type { Point, Rect, Size } from '../base/geometry.ts';
import type { Launched } from '../desktop/engine.ts';
import type { ElementState } from '../scripting/api/element.ts';
import type { SnapshotItem, TextPage } from '../scripting/api/window.ts';
import type { ObserveMode } from '../tools/arguments.ts';
import type { batch } from '../tools/batch.ts';
import type { clipboard } from '../tools/clipboard.ts';
import type { element } from '../tools/element.ts';
import type * as files from '../tools/files.ts';
import type { waitForIdle } from '../tools/idle.ts';
import type * as keyboard from '../tools/keyboard.ts';
import type { menu } from '../tools/menu.ts';
import type { verifyPixels } from '../tools/pixels.ts';
import type * as pointer from '../tools/pointer.ts';
import type { launch } from '../tools/programs.ts';
import type { read } from '../tools/read.ts';
import type * as screen from '../tools/screen.ts';
import type * as scripts from '../tools/script/list.ts';
import type { scroll } from '../tools/scroll.ts';
import type { snapshot } from '../tools/snapshot.ts';
import type * as text from '../tools/text.ts';
import type { Data } from '../tools/tool.ts';
import type * as windows from '../tools/windows.ts';

type Look<Tool extends { schema: z.ZodObject }> = Readonly<z.input<Tool['schema']>>;
/** With `observe`, the result is text in place of the data. */
type Action<Tool extends { schema: z.ZodObject }> = Look<Tool> & { readonly observe?: ObserveMode };

export interface ToolArguments {
  da_snapshot: Look<typeof snapshot>;
  da_element: Action<typeof element>;
  da_menu: Action<typeof menu>;
  da_read: Look<typeof read>;
  da_batch: Action<typeof batch>;
  da_script: Action<typeof scripts.script>;
  da_recording: Look<typeof scripts.recording>;
  da_screenshot: Look<typeof screen.screenshot>;
  da_list_displays: Look<typeof screen.listDisplays>;
  da_ocr: Look<typeof text.ocr>;
  da_find_text: Look<typeof text.findText>;
  da_click_text: Action<typeof text.clickText>;
  da_get_mouse_position: Look<typeof pointer.getMousePosition>;
  da_move_mouse: Action<typeof pointer.moveMouse>;
  da_click: Action<typeof pointer.click>;
  da_double_click: Action<typeof pointer.doubleClick>;
  da_drag: Action<typeof pointer.drag>;
  da_draw_path: Action<typeof pointer.drawPath>;
  da_mouse_button: Action<typeof pointer.mouseButton>;
  da_scroll: Action<typeof scroll>;
  da_type: Action<typeof keyboard.type>;
  da_key: Action<typeof keyboard.key>;
  da_clipboard: Action<typeof clipboard>;
  da_launch: Action<typeof launch>;
  da_window_list: Look<typeof windows.windowList>;
  da_window_focus: Action<typeof windows.windowFocus>;
  da_window_manage: Action<typeof windows.windowManage>;
  da_wait_for_window: Look<typeof windows.waitForWindow>;
  da_wait_for_text: Look<typeof text.waitForText>;
  da_wait_for_idle: Look<typeof waitForIdle>;
  da_verify_pixels: Look<typeof verifyPixels>;
  da_read_file: Look<typeof files.readFile>;
  da_write_file: Look<typeof files.writeFile>;
  da_list_directory: Look<typeof files.listDirectory>;
}

interface WindowData {
  hwnd: number;
  pid: number | null;
  app: string;
  title: string;
  /** Null where the system hides it. */
  rect: Rect | null;
  isVisible: boolean;
  isFocused: boolean;
  isMaximized?: boolean;
  isClient?: boolean;
}

interface TextData {
  text: string;
  kind: string;
  checked?: boolean;
  bbox: Rect;
  confidence: number;
}

interface Match extends TextData {
  center: Point;
  partOf?: string;
  near?: string;
}

interface Hit extends Point {
  /** The kind and the name of the ref's element. */
  on?: string;
  near?: string;
}

interface DisplayData {
  id: number;
  name: string;
  primary: boolean;
  bounds: Rect;
  pixels: Size;
  scaleFactor: number;
  rotation: number;
}

/** The data of each tool. Any of them may also have a `note`. */
export interface ToolData {
  da_snapshot: { items: SnapshotItem[] };
  da_element: Partial<ElementState> & { pressed?: string; near?: string; by?: string; confirmed?: boolean };
  da_menu: { confirmed: boolean };
  da_read: TextPage;
  da_batch: { steps?: { tool: string; result: Data }[] };
  da_script: { value?: unknown; logs?: string[]; actions?: number };
  da_list_displays: { platform: string; scale: number; virtualScreen: Rect; displays: DisplayData[] };
  da_ocr: { elements: TextData[] };
  da_find_text: Match & { matches: Match[] };
  da_click_text: Match & Point & { wasChecked?: boolean; confirmed: boolean };
  da_get_mouse_position: Point;
  da_move_mouse: Point;
  da_click: Hit;
  da_double_click: Hit;
  da_drag: { from: Point; to: Point };
  da_draw_path: { from: Point; to: Point };
  da_mouse_button: Hit & { held?: string; forMs?: number; released?: string };
  da_scroll: Hit & { moved: boolean };
  da_type: { typed?: number; secret?: string; window?: string; into?: string; confirmed: boolean };
  da_key: { pressed: string; count?: number; window?: string };
  da_clipboard: { text?: string; written?: number; nextOffset?: number };
  da_launch: Launched;
  da_window_list: { windows: WindowData[] };
  da_window_focus: WindowData;
  da_window_manage: Partial<WindowData> & { title: string; closed?: boolean };
  da_wait_for_window: Partial<WindowData> & { gone?: boolean };
  da_wait_for_text: Partial<Match> & { matches?: Match[]; gone?: boolean };
  da_wait_for_idle: { idle: boolean; changed: boolean; waitedMs: number };
  da_verify_pixels: { count?: number; fraction?: number };
}

/** A tool that is not listed, such as one of the program's own, takes and gives any object. */
export type ArgumentsOf<Name extends string> = Name extends keyof ToolArguments ? ToolArguments[Name] : Data;
export type DataOf<Name extends string> = Name extends keyof ToolData
  ? ToolData[Name] & { note?: string } & Data
  : Data;
/** What `desktop.call` gives: the data, and the text of a tool that answers in text. */
export type PlainResultOf<Name extends string> = DataOf<Name> &
  (Name extends 'da_snapshot' | 'da_read' | 'da_recording' | 'da_screenshot' ? { text: string } : unknown);
