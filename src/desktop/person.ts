// What an engine tells of the person at the desktop, and how it speaks to them.

export interface Person {
  /** Milliseconds since the last input from a real device. Input that a program synthesised does not count. */
  idleMs?(): Promise<number>;
  /** Calls back when the person presses the chord on a real keyboard. It returns the way to stop listening. */
  watchHotkey?(chord: string, onPress: () => void): Promise<() => void>;
  /** Shows a tray icon or a notification that takes no focus. It returns the way to remove it. */
  showNotice?(text: string): Promise<() => Promise<void>>;
}
