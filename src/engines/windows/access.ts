// In these cases Windows hands out black pictures or drops input without an error, so they are looked for first.
import { DaError } from '../../base/errors.ts';
import { Win } from './constants.ts';
import { integrityLevel, pidOf, programName } from './processes.ts';
import { fromWide } from './structs.ts';
import { type Handle, outValue, type Win32 } from './win32.ts';

/** WTSSessionInfoEx and its WTSINFOEXW, from the Windows SDK's WtsApi32.h; MinGW's headers lack them. */
const SESSION_INFO = { infoClass: 25, stateOffset: 12, flagsOffset: 16, length: 20, lockedFlag: 0 };

const denied = (cause: string, nextStep: string): DaError => new DaError('PERMISSION_DENIED', cause, nextStep);

/** Refuses a capture or input that Windows would spoil without saying so. */
export class Access {
  readonly session: number;
  readonly #api: Win32;
  readonly #level: number;

  constructor(api: Win32) {
    this.#api = api;
    this.session = Number(outValue((out) => api.ProcessIdToSessionId(process.pid, out)));
    this.#level = integrityLevel(api, process.pid) ?? Infinity;
  }

  checkDesktop(): void {
    if (this.session === 0) {
      throw denied(
        'the server runs in session 0, as services and SSH logins do, which has no desktop',
        "Start it in the user's session, as `da-mcp install-service` does.",
      );
    }
    const { isLocked, isDisconnected } = this.#sessionState();
    if (isDisconnected)
      throw denied('the remote session is disconnected, so nothing is drawn', 'Ask the user to connect to it again.');
    if (isLocked) throw denied('the screen is locked', 'Ask the user to unlock it.');
    if (this.#inputDesktop().toLowerCase() !== 'default') {
      throw denied(
        'a secure desktop is showing (a UAC prompt, the sign-in screen or a screen saver)',
        'Ask the user to answer it; no program can.',
      );
    }
  }

  /** Input reaches only programs with no more rights than its sender. */
  checkInput(window: Handle): void {
    this.checkDesktop();
    if (!window) return;
    const pid = pidOf(this.#api, window);
    // A token that cannot be opened is another user's or the system's.
    if (pid === 0 || (integrityLevel(this.#api, pid) ?? Infinity) <= this.#level) return;
    throw denied(
      `${programName(this.#api, pid) || `process ${pid}`} runs as administrator, so Windows drops input while it is the target or in front`,
      'Ask the user to close it or leave it, or to start the client as administrator.',
    );
  }

  #sessionState(): { isLocked?: boolean; isDisconnected?: boolean } {
    const api = this.#api;
    const address = outValue((out) =>
      api.WTSQuerySessionInformationW(0, Win.WTS_CURRENT_SESSION, SESSION_INFO.infoClass, out, Buffer.alloc(4)),
    );
    if (!address) return {};
    const info = api.view(address, SESSION_INFO.length);
    const state = info.readInt32LE(SESSION_INFO.stateOffset);
    const flags = info.readInt32LE(SESSION_INFO.flagsOffset);
    api.WTSFreeMemory(address);
    return { isLocked: flags === SESSION_INFO.lockedFlag, isDisconnected: state === Win.WTSDisconnected };
  }

  /** The name of the desktop that takes input, or nothing for a secure one, which may not be opened. */
  #inputDesktop(): string {
    const name = Buffer.alloc(256);
    const desktop = this.#api.OpenInputDesktop(0, 0, Win.DESKTOP_READOBJECTS);
    if (!desktop) return '';
    this.#api.GetUserObjectInformationW(desktop, Win.UOI_NAME, name, name.length, null);
    this.#api.CloseDesktop(desktop);
    return fromWide(name);
  }
}
