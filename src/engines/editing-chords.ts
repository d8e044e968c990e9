import type { EditingChords } from '../desktop/engine.ts';

/** On a Mac, Home and End only scroll, and leave the caret where it is. */
export const MAC_EDITING_CHORDS: EditingChords = {
  toLineEnd: ['Meta+ArrowRight'],
  toTextEnd: ['Meta+ArrowDown'],
  selectLine: ['Meta+ArrowRight', 'Meta+Shift+ArrowLeft'],
  selectText: ['Meta+ArrowDown', 'Meta+Shift+ArrowUp'],
};

/** For a browser or a webview on this machine, whose fields follow the system. */
export const LOCAL_EDITING_CHORDS = process.platform === 'darwin' ? MAC_EDITING_CHORDS : undefined;
