// A call of every tool on a witness window, with small and large inputs where size can matter.
import { join } from 'node:path';
import type { Rect } from '../../src/base/geometry.ts';

export interface Scene {
  readonly pad: Rect;
  readonly button: string;
  readonly field: string;
  /** A folder with small.txt, large.txt and many/, as the server sees it. */
  readonly files: string;
  /** A program that ends at once. */
  readonly quickProgram: readonly string[];
}

export type ToolCall = readonly [label: string, tool: string, args?: Record<string, unknown>];

const prose = (length: number): string => 'The quick brown fox, 1234. '.repeat(length / 20 + 1).slice(0, length);

export function toolCalls({ pad, button, field, files, quickProgram }: Scene): ToolCall[] {
  const at = { x: pad.x + 20, y: pad.y + 20 };
  const stroke = (count: number): number[][] =>
    Array.from({ length: count }, (_, step) => [at.x + (step % 200), at.y + (step % 7) * 9]);
  const moves = (count: number): unknown[] =>
    stroke(count).map(([x, y]) => ({ tool: 'da_move_mouse', args: { x, y } }));
  const hold = ['press', 'release'].map((action) => ({ tool: 'da_mouse_button', args: { action, ...at } }));
  return [
    ['snapshot', 'da_snapshot'],
    ['brief snapshot', 'da_snapshot', { brief: true }],
    ['read', 'da_read'],
    ['snapshot with image', 'da_snapshot', { image: true }],
    ['screenshot of a region', 'da_screenshot', { region: pad }],
    ['screenshot', 'da_screenshot'],
    ['list_displays', 'da_list_displays'],
    ['ocr', 'da_ocr'],
    ['find_text', 'da_find_text', { text: 'Remember me' }],
    ['wait_for_text', 'da_wait_for_text', { text: 'Remember me' }],
    ['verify_pixels', 'da_verify_pixels', { predicate: { kind: 'color', rgb: [200, 30, 90] } }],
    ['wait_for_idle of 0 ms', 'da_wait_for_idle', { quietMs: 0 }],
    ['window_list', 'da_window_list'],
    ['window_focus', 'da_window_focus', { title: 'Witness' }],
    ['window_manage', 'da_window_manage', { window: 'Witness', action: 'restore' }],
    ['wait_for_window', 'da_wait_for_window', { title: 'Witness' }],
    ['move_mouse', 'da_move_mouse', at],
    ['get_mouse_position', 'da_get_mouse_position'],
    ['click', 'da_click', at],
    ['click on a ref', 'da_click', { ref: button }],
    ['click_text', 'da_click_text', { text: 'Press here' }],
    ['double_click', 'da_double_click', at],
    ['mouse_button, twice', 'da_batch', { steps: hold }],
    ['scroll, where nothing moves', 'da_scroll', { ...at, dy: 1 }],
    ['drag of 0 ms', 'da_drag', { x1: at.x, y1: at.y, x2: at.x + 99, y2: at.y, durationMs: 0 }],
    ['draw_path, 100 points', 'da_draw_path', { points: stroke(100), durationMs: 0 }],
    ['batch of 50 moves', 'da_batch', { steps: moves(50) }],
    [
      'script of 50 moves',
      'da_script',
      { code: `for (const { tool, args } of ${JSON.stringify(moves(50))}) await desktop.call(tool, args);` },
    ],
    ['recording of 50 steps', 'da_recording', { last: 50 }],
    ['element read', 'da_element', { action: 'read', ref: button }],
    ['element toggle by name', 'da_element', { action: 'toggle', name: 'Remember me' }],
    ['the same, with observe', 'da_element', { action: 'toggle', name: 'Remember me', observe: 'brief' }],
    ['element press', 'da_element', { action: 'press', ref: button }],
    ['element set', 'da_element', { action: 'set', ref: field, value: prose(20) }],
    ['key', 'da_key', { key: 'End' }],
    ['type 10 characters', 'da_type', { text: prose(10) }],
    ['type 1,000', 'da_type', { text: prose(1000) }],
    ['clipboard, write 100 KB', 'da_clipboard', { text: prose(100_000) }],
    ['clipboard, read it', 'da_clipboard'],
    ['launch', 'da_launch', { argv: quickProgram }],
    ['read_file, 20 bytes', 'da_read_file', { path: join(files, 'small.txt') }],
    ['read_file, 5 MB', 'da_read_file', { path: join(files, 'large.txt') }],
    ['write_file, 100 KB', 'da_write_file', { path: join(files, 'out.txt'), content: prose(100_000), overwrite: true }],
    ['list_directory of 2,000', 'da_list_directory', { path: join(files, 'many') }],
  ];
}
