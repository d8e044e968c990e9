// What an engine tells of the person at the desktop, and how it speaks to them. The rules are in `safety/person/`.
// A locked screen is not part of this: each engine refuses captures, input and accessibility calls by itself.

/** Pauses all of the user's servers. It never resumes them, so it does not matter who presses it. */
export const STOP_HOTKEY = 'Ctrl+Alt+Shift+Escape';

export interface Person {
  /**
   * Milliseconds since the last input from a real device, or `Infinity` if none is known. Input that a program
   * synthesised does not count, ours least of all. It is asked before every move, press and piece of text, so it must
   * cost microseconds. The first answer should cover the time before the engine connected, where the system knows it.
   */
  idleMs?(): Promise<number>;
  /** Whether the person's last input was a run of keys that Enter has not ended. Actions then wait for a longer quiet. */
  isMidText?(): boolean;
  /**
   * Calls back when the chord is pressed, whichever window has the focus. It must keep working while other servers
   * listen for the same chord. It returns the way to stop listening, and throws if the system offers no way to listen.
   */
  watchHotkey?(chord: string, onPress: () => void): Promise<() => void>;
  /**
   * Shows a tray icon or a notification that takes no focus, and returns the way to remove it. No action waits for it.
   * It may call `onStop` when the person asks through it to stop the agent. It throws if nothing can be shown.
   */
  showNotice?(text: string, onStop: () => void): Promise<() => Promise<void>>;
}
