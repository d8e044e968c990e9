// robotjs in a process of its own: it blocks, and Xlib ends the process that it is in on any error.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { Serial } from '../../base/async.ts';
import { DaError, quote } from '../../base/errors.ts';
import type { Size } from '../../base/geometry.ts';

/** The functions of robotjs that are used. */
interface Functions {
  getScreenSize(): Size;
  moveMouse(x: number, y: number): void;
  dragMouse(x: number, y: number, button: string): void;
  mouseToggle(state: 'down' | 'up', button: string): void;
  scrollMouse(x: number, y: number): void;
  keyToggle(key: string, state: 'down' | 'up', modifiers: string[]): void;
  keyTap(key: string): void;
  typeString(text: string): void;
}

type Reply = { value: unknown } | { error: string };

// Left to itself, robotjs tries :0 before DISPLAY. Asking where the pointer is shows that a call has arrived.
const PROGRAM = `
  let robot;
  process.on('message', ([name, args]) => {
    try {
      if (!robot) {
        robot = require(process.argv[1]);
        if (process.platform === 'linux') robot.setXDisplayName(process.env.DISPLAY);
        robot.setMouseDelay(0);
        robot.setKeyboardDelay(0);
      }
      const value = robot[name](...args);
      robot.getMousePos();
      process.send({ value });
    } catch (error) {
      process.send({ error: error.message });
    }
  });
`;

export class Robot {
  readonly #child: ChildProcess;
  readonly #ended: Promise<Reply>;
  readonly #calls = new Serial();
  #settle: ((reply: Reply) => void) | undefined;

  constructor(packageFile: string, env: NodeJS.ProcessEnv) {
    // In a group of its own, so that Ctrl+C leaves it to release the keys. It ends when its channel closes.
    this.#child = spawn(process.execPath, ['--input-type=commonjs', '--eval', PROGRAM, packageFile], {
      env,
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      detached: true,
      windowsHide: true,
    });
    this.#ended = once(this.#child, 'exit').then(
      () => ({ error: 'its process ended' }),
      (error: Error) => ({ error: error.message }),
    );
    void this.#ended.then((reply) => this.#settle?.(reply));
    this.#child.on('message', (reply: Reply) => this.#settle?.(reply));
  }

  get isAlive(): boolean {
    return this.#child.connected;
  }

  call<Name extends keyof Functions>(
    name: Name,
    ...args: Parameters<Functions[Name]>
  ): Promise<ReturnType<Functions[Name]>> {
    return this.#calls.run(async () => {
      const reply = await new Promise<Reply>((resolve) => {
        this.#settle = resolve;
        this.#child.send([name, args], (error) => error && resolve(this.#ended));
      });
      if ('value' in reply) return reply.value as ReturnType<Functions[Name]>;
      throw new DaError(
        'UNSUPPORTED',
        `robotjs failed: ${quote(reply.error.split('\n')[0], 300)}`,
        'On Linux it needs the library libXtst. The system engine needs nothing.',
      );
    });
  }

  async close(): Promise<void> {
    this.#child.kill();
    await this.#ended;
  }
}
