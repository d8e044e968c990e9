import { controlFolder } from '../../base/control-folder.ts';
import { DaError } from '../../base/errors.ts';
import { NAME } from '../../base/product.ts';
import type { HeldButtons } from '../../desktop/input/held-buttons.ts';
import type { Call, Services } from '../../tools/tool.ts';
import { Registration } from './registry.ts';
import { StopFile } from './stop-file.ts';

/** How often the stop is looked for while an action runs or a button is held. */
const POLL_MS = 20;

/** What the person controls of one server: the stop, a pause of this server alone, and its entry in `status`. */
export class ServerControl {
  readonly registration: Registration;
  readonly #stopFile: StopFile;
  readonly #heldButtons: HeldButtons;
  readonly #actions = new Set<Call>();
  readonly #pauses = new Set<{ readonly cause: string; readonly nextStep: string }>();
  #poll: NodeJS.Timeout | undefined;

  constructor(heldButtons: HeldButtons, folder = controlFolder()) {
    this.registration = new Registration(folder);
    this.#stopFile = new StopFile(folder);
    this.#heldButtons = heldButtons;
  }

  /** The `PAUSED` error that an action would get now, if any. */
  refusal(hasActed = false): DaError | undefined {
    if (this.#stopFile.since() !== undefined)
      return new DaError(
        'PAUSED',
        'the user has stopped all agents',
        `Do not retry or work around it. Tell the user, who can run "${NAME} resume".`,
        { hasActed },
      );
    const [pause] = this.#pauses;
    return pause && new DaError('PAUSED', pause.cause, pause.nextStep, { hasActed });
  }

  requireRunning(hasActed = false): void {
    const refusal = this.refusal(hasActed);
    if (refusal) throw refusal;
  }

  /** Pauses all of the user's servers, as `da-mcp stop` does. */
  stopAll(): void {
    try {
      this.#stopFile.stop();
      this.#enforce();
    } catch {
      // The stop cannot be stored, but the server that heard it still obeys.
      this.pause('the user has stopped this server', 'Do not retry. Tell the user, who can restart it.');
    }
  }

  /**
   * Pauses this server alone, until the returned function is called. Actions under way stop and release what they hold.
   * Ending this pause does not end a stop.
   */
  pause(cause: string, nextStep: string): () => void {
    const pause = { cause, nextStep };
    const publish = (): void => this.registration.update({ pausedFor: [...this.#pauses][0]?.cause });
    this.#pauses.add(pause);
    publish();
    this.#enforce();
    return () => {
      this.#pauses.delete(pause);
      publish();
    };
  }

  /**
   * Throws `PAUSED` if the server is paused. Otherwise it watches the call until `dismiss`, and aborts it at a pause.
   */
  admit(action: Call): void {
    this.requireRunning();
    this.#actions.add(action);
    this.#poll ??= setInterval(() => this.#enforce(), POLL_MS).unref();
  }

  dismiss(action: Call): void {
    this.#actions.delete(action);
  }

  close(): void {
    clearInterval(this.#poll);
    this.registration.close();
  }

  #enforce(): void {
    if (this.#actions.size === 0 && this.#heldButtons.all.length === 0) {
      clearInterval(this.#poll);
      this.#poll = undefined;
      return;
    }
    const refusal = this.refusal();
    if (!refusal) return;
    const cause = `${refusal.reason}, and this call may have been done in part`;
    for (const action of this.#actions)
      action.abort(new DaError('PAUSED', cause, refusal.nextStep, { hasActed: true }));
    void this.#heldButtons.releaseAll();
  }
}

const controls = new WeakMap<HeldButtons, ServerControl>();

/** The control of the server that has these services. Every hook of one server gets the same. */
export function controlOf({ heldButtons }: Pick<Services, 'heldButtons'>): ServerControl {
  const control = controls.get(heldButtons) ?? new ServerControl(heldButtons);
  controls.set(heldButtons, control);
  return control;
}
