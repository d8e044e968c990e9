import type { Tool } from '../tool.ts';
import { tauriAttach, tauriClose, tauriLaunch, tauriStatus } from './app.ts';
import { tauriClick, tauriRead, tauriType, tauriWait } from './selectors.ts';

export const WEBDRIVER_TOOLS: readonly Tool[] = [
  tauriLaunch,
  tauriAttach,
  tauriStatus,
  tauriClose,
  tauriClick,
  tauriType,
  tauriRead,
  tauriWait,
];
