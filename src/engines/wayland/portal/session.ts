import { DaError, messageOf } from '../../../base/errors.ts';
import { Arrangement } from '../arrangement.ts';
import type { Compositor } from '../compositor.ts';
import { dataControl } from '../data-control.ts';
import type { Selection } from '../selection.ts';
import type { Bus } from './bus.ts';
import { type Grant, PORTAL, PORTAL_DEVICES, REMOTE_DESKTOP, SCREEN_CAST } from './consent.ts';
import { Mutter } from './mutter.ts';
import { connectPipeWire, type PipeWire } from './pipewire.ts';
import { nodesOfOutputs, stepsPerNotch } from './streams.ts';
import { VideoStream } from './video-stream.ts';

export interface SharedOutput {
  readonly node: number;
  readonly stream: VideoStream;
}

/** What the user has allowed, for as long as they allow it. */
export class Session {
  readonly compositor: Compositor;
  readonly mutter: Mutter | undefined;
  readonly selection: Selection | undefined;
  /** By the id of the output. */
  readonly shared = new Map<number, SharedOutput>();
  readonly #bus: Bus;
  readonly #grant: Grant;
  #pipeWire: PipeWire | undefined;

  static async open(compositor: Compositor, bus: Bus, grant: Grant): Promise<Session> {
    await bus.listen([PORTAL[0], grant.session], 'org.freedesktop.portal.Session.Closed', () => bus.close());
    const nodes = nodesOfOutputs(grant.streams, await compositor.outputs.list());
    if (nodes.size === 0)
      throw new DaError(
        'PERMISSION_DENIED',
        'no screen was shared',
        'Call again, and have the user choose each screen.',
      );
    const session = new Session(compositor, bus, grant, await Mutter.find(bus));
    const fd = await bus.callForFd(PORTAL, `${SCREEN_CAST}.OpenPipeWireRemote`, 'oa{sv}', grant.session, {});
    session.#pipeWire = connectPipeWire(fd);
    for (const [id, node] of nodes)
      session.shared.set(id, { node, stream: new VideoStream(session.#pipeWire.core, node) });
    return session;
  }

  private constructor(compositor: Compositor, bus: Bus, grant: Grant, mutter: Mutter | undefined) {
    this.compositor = compositor;
    this.#bus = bus;
    this.#grant = grant;
    this.mutter = mutter;
    this.selection = mutter ?? dataControl(compositor.wayland, compositor.seat);
  }

  get stepsPerNotch(): number {
    return stepsPerNotch(this.compositor.wayland.offers('org_kde_plasma_shell'), this.#grant.streams);
  }

  get hasEnded(): boolean {
    return [...this.shared.values()].some(({ stream }) => stream.hasEnded);
  }

  /** Only the shared outputs. */
  async arrange(): Promise<Arrangement> {
    return new Arrangement((await this.compositor.outputs.list()).filter(({ id }) => this.shared.has(id)));
  }

  require(device: keyof typeof PORTAL_DEVICES): void {
    if (this.#grant.devices & PORTAL_DEVICES[device]) return;
    if (this.#grant.isViewOnly)
      throw new DaError(
        'UNSUPPORTED',
        'this desktop has no RemoteDesktop portal, so it can be seen but not operated',
        'Ask the user to upgrade the desktop, or to start the server with --headless.',
      );
    throw new DaError(
      'PERMISSION_DENIED',
      `the user shared the screen, but not the ${device}`,
      'Have them stop the sharing, and switch on "Allow remote interaction" when the dialog comes again.',
    );
  }

  /** Sends one event. The portal handles calls in parallel, so each must be awaited before the next. */
  async notify(event: string, signature: string, ...values: number[]): Promise<void> {
    await this.#bus
      .call(PORTAL, `${REMOTE_DESKTOP}.Notify${event}`, `oa{sv}${signature}`, this.#grant.session, {}, ...values)
      .catch((error: unknown) => {
        throw new DaError(
          'PERMISSION_DENIED',
          `the desktop took no input (${messageOf(error)})`,
          'The user may have stopped the sharing. Another call asks again.',
        );
      });
  }

  close(): void {
    if (!this.#pipeWire) return;
    for (const { stream } of this.shared.values()) stream.close();
    this.#pipeWire.close();
    this.#pipeWire = undefined;
  }
}
