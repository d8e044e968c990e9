import { listDirectory, readFile, writeFile } from './files.ts';
import { key, type } from './keyboard.ts';
import { verifyPixels } from './pixels.ts';
import { click, doubleClick, drag, drawPath, getMousePosition, moveMouse, scroll } from './pointer.ts';
import { launch } from './programs.ts';
import { listDisplays, screenshot } from './screen.ts';
import { clickText, findText, ocr, waitForText } from './text.ts';
import type { Tool } from './tool.ts';
import { waitForWindow, windowFocus, windowList } from './windows.ts';

/** In the order in which clients and the reference show them. */
export const TOOLS: readonly Tool[] = [
  screenshot,
  listDisplays,
  ocr,
  findText,
  clickText,
  getMousePosition,
  moveMouse,
  click,
  doubleClick,
  drag,
  drawPath,
  scroll,
  type,
  key,
  launch,
  windowList,
  windowFocus,
  waitForWindow,
  waitForText,
  verifyPixels,
  readFile,
  writeFile,
  listDirectory,
];
