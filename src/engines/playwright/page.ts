// The part of Playwright's `Page` that is used. It is spelled out so that the library's types need no optional package.

interface ButtonOptions {
  button: 'left' | 'right' | 'middle';
  clickCount: number;
}

export interface PlaywrightDialog {
  type(): string;
  message(): string;
  accept(): Promise<void>;
  dismiss(): Promise<void>;
}

export interface PlaywrightPage {
  readonly mouse: {
    move(x: number, y: number): Promise<void>;
    down(options: ButtonOptions): Promise<void>;
    up(options: ButtonOptions): Promise<void>;
    wheel(deltaX: number, deltaY: number): Promise<void>;
  };
  readonly keyboard: {
    down(key: string): Promise<void>;
    up(key: string): Promise<void>;
    press(key: string): Promise<void>;
    type(text: string): Promise<void>;
  };
  evaluate(script: (request: unknown) => unknown, request: unknown): Promise<unknown>;
  screenshot(options: { type: 'png'; caret: 'initial'; timeout: number }): Promise<Uint8Array>;
  goto(url: string): Promise<unknown>;
  title(): Promise<string>;
  bringToFront(): Promise<void>;
  isClosed(): boolean;
  on(event: 'popup', listener: (popup: PlaywrightPage) => void): unknown;
  on(event: 'dialog', listener: (dialog: PlaywrightDialog) => void): unknown;
  off(event: 'popup', listener: (popup: PlaywrightPage) => void): unknown;
  off(event: 'dialog', listener: (dialog: PlaywrightDialog) => void): unknown;
  /** Every page has it, though Playwright's types leave it out. */
  listenerCount?(event: 'dialog'): number;
}
