// Without a permission, macOS hands out the bare wallpaper and drops input, with no error. So it is asked first.
import { basename } from 'node:path';
import { DaError } from '../../base/errors.ts';
import { Mac } from './constants.ts';
import type { Frameworks } from './frameworks.ts';
import { numberOf, Pool } from './objects.ts';
import { responsibleProgram } from './processes.ts';
import { shownSurfaces } from './surfaces.ts';

const PANES = {
  'Screen Recording': 'Screen & System Audio Recording (Screen Recording before macOS 15)',
  Accessibility: 'Accessibility',
};
type Permission = keyof typeof PANES;

export class Access {
  readonly #api: Frameworks;
  readonly #requested = new Set<Permission>();

  constructor(api: Frameworks) {
    this.#api = api;
  }

  get mayControl(): boolean {
    return this.#api.AXIsProcessTrusted() !== 0;
  }

  get mayRecord(): boolean {
    if (!this.#api.CGPreflightScreenCaptureAccess()) return false;
    // That answer can outlast the permission. The window server's cannot: it then withholds every window.
    const others = shownSurfaces(
      this.#api,
      (level) => level === Mac.kCGNormalWindowLevel || level === Mac.kCGDockWindowLevel,
    ).filter(({ pid }) => pid !== process.pid);
    return others.length === 0 || others.some(({ isShared, title }) => isShared || title !== undefined);
  }

  checkSession(): void {
    Pool.run(this.#api, (pool) => {
      const session = pool.adopt(this.#api.CGSessionCopyCurrentDictionary());
      if (!session) {
        throw new DaError(
          'NO_DISPLAY',
          'the server runs outside a desktop session, as daemons and SSH logins do',
          "Start it in the user's session, as `da-mcp install-service` does.",
        );
      }
      const flag = (key: string): number | undefined =>
        numberOf(this.#api, this.#api.CFDictionaryGetValue(session, pool.string(key)));
      if (flag('kCGSSessionOnConsoleKey') === 0)
        throw new DaError('PERMISSION_DENIED', 'another user has the screen', 'Ask the user to switch back.');
      if (flag('CGSSessionScreenIsLocked'))
        throw new DaError('PERMISSION_DENIED', 'the screen is locked', 'Ask the user to unlock it.');
    });
  }

  checkCapture(): void {
    this.checkSession();
    if (!this.mayRecord) throw this.refusal('Screen Recording');
  }

  checkControl(): void {
    this.checkSession();
    if (!this.mayControl) throw this.refusal('Accessibility');
  }

  /** Names all that is missing at once, as each grant costs the user a restart. */
  checkAll(): string {
    this.checkSession();
    const missing: Permission[] = [];
    if (!this.mayRecord) missing.push('Screen Recording');
    if (!this.mayControl) missing.push('Accessibility');
    if (missing.length > 0) throw this.refusal(...missing);
    return `${responsibleProgram(this.#api)} has Screen Recording and Accessibility`;
  }

  refusal(...missing: Permission[]): DaError {
    for (const permission of missing) this.#request(permission);
    const program = responsibleProgram(this.#api);
    const name = basename(program, '.app');
    const panes = missing.map((permission) => PANES[permission]).join(', and ');
    return new DaError(
      'PERMISSION_DENIED',
      `macOS has not granted ${missing.join(' or ')} to ${name} (${program}), whose permissions this server uses`,
      `Ask the user to switch ${name} on in System Settings > Privacy & Security > ${panes}, and then to restart it. If it is on already, remove it there and add it again.`,
    );
  }

  /** Shows the system's prompt, which also puts the program into the pane's list. */
  #request(permission: Permission): void {
    if (this.#requested.has(permission)) return;
    this.#requested.add(permission);
    const api = this.#api;
    if (permission === 'Screen Recording') {
      api.CGRequestScreenCaptureAccess();
      return;
    }
    Pool.run(api, (pool) => {
      const options = api.CFDictionaryCreate(
        null,
        BigUint64Array.of(api.constant('kAXTrustedCheckOptionPrompt')),
        BigUint64Array.of(pool.boolean(true)),
        1,
        api.addressOf('kCFTypeDictionaryKeyCallBacks'),
        api.addressOf('kCFTypeDictionaryValueCallBacks'),
      );
      api.AXIsProcessTrustedWithOptions(pool.own(options));
    });
  }
}
