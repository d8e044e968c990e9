import { batch } from './batch.ts';
import { clipboard } from './clipboard.ts';
import { element } from './element.ts';
import { listDirectory, readFile, writeFile } from './files.ts';
import { askForHelp } from './help.ts';
import { waitForIdle } from './idle.ts';
import { key, type } from './keyboard.ts';
import { menu } from './menu.ts';
import { verifyPixels } from './pixels.ts';
import { click, doubleClick, drag, drawPath, getMousePosition, mouseButton, moveMouse } from './pointer.ts';
import { launch } from './programs.ts';
import { read } from './read.ts';
import { listDisplays, screenshot } from './screen.ts';
import { SCRIPT_TOOLS } from './script/list.ts';
import { scroll } from './scroll.ts';
import { snapshot } from './snapshot.ts';
import { clickText, findText, ocr, waitForText } from './text.ts';
import type { Tool } from './tool.ts';
import { WEBDRIVER_TOOLS } from './webdriver/list.ts';
import { waitForWindow, windowFocus, windowList, windowManage } from './windows.ts';

/** In the order in which clients and the reference show them. */
export const TOOLS: readonly Tool[] = [
  snapshot,
  element,
  menu,
  read,
  batch,
  ...SCRIPT_TOOLS,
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
  mouseButton,
  scroll,
  type,
  key,
  clipboard,
  launch,
  windowList,
  windowFocus,
  windowManage,
  waitForWindow,
  waitForText,
  waitForIdle,
  verifyPixels,
  readFile,
  writeFile,
  listDirectory,
  askForHelp,
  ...WEBDRIVER_TOOLS,
];
