// An input method turns Latin keys into other text, so it is switched off while we type. IBus and Fcitx are asked over
// D-Bus, in the same way on X11 and on Wayland.

import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DaError, messageOf, quote } from '../../base/errors.ts';
import type { Release } from '../../desktop/engine.ts';
import { DesktopBus, sessionBusAddress } from './desktop-bus.ts';
import { IBUS, readMode, restoreMode } from './ibus-mode.ts';
import { familySleepMark, isBusy } from './processes.ts';

/** It passes keys on as they are. Choosing it over D-Bus leaves the keyboard's layout alone. */
const IBUS_PLAIN_ENGINE = 'xkb:us::eng';
const FCITX_ACTIVE = 2;
const QUIET_MS = 3;
const QUIET_SAMPLES = 3;
/** A program that animates never sleeps, so after this many quiet samples the input method's own quiet is enough. */
const MAX_QUIET_SAMPLES = 100;
const MAX_DRAIN_MS = 10_000;

const FCITX_VERSIONS = [
  {
    target: ['org.fcitx.Fcitx5', '/controller'],
    owner: 'org.fcitx.Fcitx.Controller1',
    methods: { state: 'State', current: 'CurrentInputMethod', off: 'Deactivate', on: 'Activate' },
  },
  {
    target: ['org.fcitx.Fcitx', '/inputmethod'],
    owner: 'org.fcitx.Fcitx.InputMethod',
    methods: { state: 'GetCurrentState', current: 'GetCurrentIM', off: 'InactivateIM', on: 'ActivateIM' },
  },
] as const;

/** A running input method. Keys pass through it even while it is off. */
export interface InputMethod {
  /** It is off everywhere, and needs no `suspend`. */
  readonly isOff?: boolean;
  /** Each field has a state of its own, so a key that moves the focus needs another `suspend`. */
  readonly isPerField: boolean;
  /**
   * Switches it off for the focused field, and returns the way to put it back. Call both only once the focused program
   * has read its events. With that program's pid, they also wait until it has passed them on.
   */
  suspend(pid?: number): Promise<Release>;
  /** Ends when no key is on its way between this program and the input method. */
  drained(pid?: number): Promise<void>;
}

/** Ends once the focused program has handled the events that were waiting for it. */
type RoundTrip = () => Promise<void>;

/**
 * Keys travel from the program to the input method and back, and none may be on the way when its state changes. Under
 * XIM they pass through the X server, and both ends sleep while they wait there, so each sample follows a round trip.
 */
async function untilDrained(
  daemon: number | undefined,
  program: number | undefined,
  roundTrip?: RoundTrip,
): Promise<void> {
  const end = performance.now() + MAX_DRAIN_MS;
  let mark: string | undefined;
  let daemonQuiet = 0;
  let bothQuiet = 0;
  while (bothQuiet < QUIET_SAMPLES && daemonQuiet < MAX_QUIET_SAMPLES && performance.now() < end) {
    // The input method must be put back even if the program hangs or the display has gone.
    await roundTrip?.().catch(() => undefined);
    await sleep(QUIET_MS);
    const earlier = mark;
    // IBus speaks XIM through a process of its own.
    mark = daemon === undefined ? '' : familySleepMark(daemon);
    daemonQuiet = mark !== undefined && mark === earlier ? daemonQuiet + 1 : 0;
    bothQuiet = daemonQuiet > 0 && !(program && isBusy(program)) ? bothQuiet + 1 : 0;
  }
}

/** IBus notes its address in a file whose name ends with the display's. */
function ibusDaemons(environment: NodeJS.ProcessEnv): { address: string; pid?: number }[] {
  const { XDG_CONFIG_HOME, HOME = homedir(), DISPLAY = '', WAYLAND_DISPLAY, IBUS_ADDRESS } = environment;
  const folder = join(XDG_CONFIG_HOME || join(HOME, '.config'), 'ibus/bus');
  const endings = [WAYLAND_DISPLAY, /:(\d+)/.exec(DISPLAY)?.[1]].filter(Boolean).map((display) => `-unix-${display}`);
  const given = IBUS_ADDRESS ? [{ address: IBUS_ADDRESS }] : [];
  try {
    const noted = readdirSync(folder)
      .filter((name) => endings.some((ending) => name.endsWith(ending)))
      .map((name) => readFileSync(join(folder, name), 'utf8'))
      .map((text) => ({
        address: /^IBUS_ADDRESS=(.*)/m.exec(text)?.[1] ?? '',
        pid: Number(/^IBUS_DAEMON_PID=(\d+)/m.exec(text)?.[1]) || undefined,
      }));
    return [...noted, ...given];
  } catch {
    return given;
  }
}

function stillOn(cause: string): DaError {
  return new DaError(
    'UNSUPPORTED',
    `the input method would change the keys and cannot be switched off (${cause})`,
    'Set the field with da_element or paste the text, or ask the user to switch to a plain keyboard.',
  );
}

/** Switches off and back between drains. A switch that fails half way is undone. */
function switching(
  drained: InputMethod['drained'],
  isPerField: boolean,
  off: (undo: Release[]) => Promise<void>,
): InputMethod {
  return {
    isPerField,
    drained,
    async suspend(program) {
      const undo: Release[] = [];
      const restore = async (): Promise<void> => {
        if (undo.length > 0) await drained(program);
        // An input method that has ended meanwhile has nothing to put back.
        for (const step of undo.splice(0)) await step().catch(() => undefined);
      };
      try {
        await drained(program);
        await off(undo);
        return restore;
      } catch (error) {
        await restore();
        throw stillOn(messageOf(error));
      }
    },
  };
}

export class InputMethods {
  readonly #environment: NodeJS.ProcessEnv;
  readonly #roundTrip: RoundTrip | undefined;
  readonly #buses = new Map<string, DesktopBus>();

  constructor(environment: NodeJS.ProcessEnv, roundTrip?: RoundTrip) {
    this.#environment = environment;
    this.#roundTrip = roundTrip;
  }

  /** Undefined if none runs. */
  async find(): Promise<InputMethod | undefined> {
    // Fcitx can also pose as IBus, so it is asked first.
    return (await this.#fcitx()) ?? this.#ibus();
  }

  /** For text that stays in one field: switches off whichever is on, and returns the way to put it back. */
  async suspend(pid?: number): Promise<Release> {
    const method = await this.find();
    return method && !method.isOff ? method.suspend(pid) : async () => undefined;
  }

  close(): void {
    for (const bus of this.#buses.values()) bus.close();
  }

  #drainerOf(daemon: number | undefined): InputMethod['drained'] {
    return (program) => untilDrained(daemon, program, this.#roundTrip);
  }

  async #bus(address = ''): Promise<DesktopBus | undefined> {
    const known = this.#buses.get(address);
    const bus = known?.isOpen ? known : await DesktopBus.open(address);
    if (bus) this.#buses.set(address, bus);
    return bus;
  }

  async #fcitx(): Promise<InputMethod | undefined> {
    const bus = await this.#bus(sessionBusAddress(this.#environment));
    if (!bus) return undefined;
    const pids = await Promise.all(FCITX_VERSIONS.map(({ target }) => bus.pidOf(target[0])));
    const version = pids.findIndex(Boolean);
    if (version < 0) return undefined;
    const { target, owner, methods } = FCITX_VERSIONS[version];
    const ask = <Answer>(method: string): Promise<Answer> => bus.call(target, `${owner}.${method}`);
    return switching(this.#drainerOf(pids[version]), true, async (undo) => {
      const state = await ask<number>(methods.state);
      if (state === FCITX_ACTIVE) {
        undo.push(() => ask(methods.on));
        await ask(methods.off);
      }
      // "Off" is the first method in the user's list, which need not be a plain keyboard. State 0 means no field.
      const current = state > 0 ? await ask<string>(methods.current) : '';
      if (current && !current.includes('keyboard-')) throw new Error(`Fcitx's first method is ${quote(current)}`);
    });
  }

  async #ibus(): Promise<InputMethod | undefined> {
    for (const { address, pid } of ibusDaemons(this.#environment)) {
      const bus = await this.#bus(address);
      // The engine's name is the third field of its description. Asking fails while no engine is chosen.
      const description = await bus?.property<unknown[]>(IBUS, IBUS[0], 'GlobalEngine').catch(() => undefined);
      const engine = description?.[2];
      if (!bus) continue;
      if (typeof engine !== 'string' || engine.startsWith('xkb:'))
        return { ...switching(this.#drainerOf(pid), false, async () => undefined), isOff: true };
      const choose = (name: string): Promise<void> => bus.call(IBUS, `${IBUS[0]}.SetGlobalEngine`, 's', name);
      return switching(this.#drainerOf(pid), false, async (undo) => {
        const mode = await readMode(bus).catch(() => []);
        undo.push(() => choose(engine).then(() => restoreMode(bus, mode)));
        await choose(IBUS_PLAIN_ENGINE);
      });
    }
    return undefined;
  }
}
