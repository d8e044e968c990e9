import type { IncomingMessage } from 'node:http';
import { hostname } from 'node:os';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { StopFile } from '../safety/person/stop-file.ts';
import { isToken } from '../server/token.ts';
import { type Handover, handoverOf } from '../tools/handover.ts';
import type { Services } from '../tools/tool.ts';
import { type Addresses, watchableDesktops } from './addresses.ts';
import type { CallLog } from './call-log.ts';
import { parsePageMessage } from './page-messages.ts';
import { CLOSE_TOO_MANY, CLOSE_WRONG_SECRET, type PageMessage, SUBPROTOCOL, type ViewState } from './protocol.ts';
import { RemoteInput } from './remote-input.ts';
import type { Takeover } from './takeover.ts';
import { Viewer } from './viewer.ts';

/**
 * Each page costs a copy of the screen. Pages that may control have their own count, so viewers cannot keep them out.
 */
const MAX_VIEWERS = 8;
const MAX_MESSAGE_BYTES = 128 * 1024;
/** The stop and the list of other desktops are files, so they are polled. */
const REFRESH_MS = 1000;
const CLOSE_POLICY_VIOLATION = 1008;

export interface ViewerHubParts {
  readonly services: Services;
  readonly calls: CallLog;
  readonly takeover: Takeover;
}

/** The open pages of one desktop, and which of them has taken it over. */
export class ViewerHub {
  readonly #parts: ViewerHubParts;
  readonly #secrets: Addresses;
  readonly #handover: Handover;
  readonly #sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    handleProtocols: () => SUBPROTOCOL,
  });
  /** Each open page, with a promise that settles once it has stopped using the desktop. */
  readonly #viewers = new Map<Viewer, Promise<void>>();
  #controller: { readonly viewer: Viewer; readonly input: RemoteInput } | undefined;
  /** Settles once the last controller's input has ended. */
  #released: Promise<unknown> = Promise.resolve();
  #refresh: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(parts: ViewerHubParts, secrets: Addresses) {
    this.#parts = parts;
    this.#secrets = secrets;
    this.#handover = handoverOf(parts.services).on('change', () => this.#sendStates());
  }

  admit(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    const presented = request.headers['sec-websocket-protocol']?.split(',')[1]?.trim() ?? '';
    const mayControl = isToken(presented, this.#secrets.control);
    // A page cannot read why a handshake was refused, but it can read why its socket was closed.
    this.#sockets.handleUpgrade(request, socket, head, (opened) => {
      opened.on('error', () => undefined);
      const peers = [...this.#viewers.keys()].filter((viewer) => viewer.mayControl === mayControl);
      if (!mayControl && !isToken(presented, this.#secrets.view)) opened.close(CLOSE_WRONG_SECRET);
      else if (peers.length >= MAX_VIEWERS) opened.close(CLOSE_TOO_MANY);
      else if (this.#isClosed) opened.terminate();
      else this.#join(opened, mayControl);
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const viewer of this.#viewers.keys()) viewer.close();
    await Promise.all([this.#releaseControl(), ...this.#viewers.values()]);
  }

  #join(socket: WebSocket, mayControl: boolean): void {
    const viewer = new Viewer(socket, mayControl);
    socket.on('message', (data) => {
      const message = parsePageMessage(String(data));
      if (message?.type === 'shown') viewer.confirmShown();
      else if (message && mayControl) this.#handleMessage(viewer, message);
      else socket.close(CLOSE_POLICY_VIOLATION);
    });
    // The agent stays paused: the person may be in the middle of a login, and about to reconnect.
    socket.once('close', () => {
      if (this.#controller?.viewer === viewer) void this.#releaseControl();
      this.#sendStates();
    });
    const shown = viewer.show(this.#parts.services, this.#parts.calls).then(() => {
      this.#viewers.delete(viewer);
      if (this.#viewers.size > 0) return;
      clearInterval(this.#refresh);
      this.#refresh = undefined;
    });
    this.#viewers.set(viewer, shown);
    this.#refresh ??= setInterval(() => this.#sendStates(), REFRESH_MS);
    this.#sendStates();
  }

  #handleMessage(viewer: Viewer, message: PageMessage): void {
    switch (message.type) {
      case 'takeOver':
        this.#takeOver(viewer);
        break;
      case 'handBack':
        void this.#handBack();
        break;
      case 'decline':
        if (this.#handover.request !== undefined && !this.#handover.isTakenOver) this.#handover.finish('declined');
        break;
      case 'shown':
        break;
      default:
        if (this.#controller?.viewer === viewer) this.#controller.input.add(message);
    }
  }

  #takeOver(viewer: Viewer): void {
    const { services, takeover } = this.#parts;
    const start = this.#releaseControl().then(takeover.untilCallsStopped);
    const input = new RemoteInput(services.desktop, start, (message) => viewer.send({ type: 'problem', message }));
    this.#controller = { viewer, input };
    this.#handover.takeOver();
    services.log('info', 'A person has taken the desktop over.');
  }

  async #handBack(): Promise<void> {
    await this.#releaseControl();
    if (this.#controller || !this.#handover.isTakenOver) return;
    this.#handover.finish('handed back');
    this.#parts.services.log('info', 'The person has handed the desktop back.');
  }

  #releaseControl(): Promise<unknown> {
    this.#released = Promise.all([this.#released, this.#controller?.input.end()]).then(() => undefined);
    this.#controller = undefined;
    return this.#released;
  }

  #holderFor(viewer: Viewer): ViewState['holder'] {
    if (!this.#handover.isTakenOver) return 'agent';
    if (!this.#controller) return 'away';
    return this.#controller.viewer === viewer ? 'you' : 'another';
  }

  #sendStates(): void {
    if (this.#viewers.size === 0) return;
    const all = watchableDesktops();
    const own = all.find(({ control }) => control.endsWith(this.#secrets.control));
    const links = all.map((desktop) => ({
      name: desktop.name,
      isPaused: desktop.isPaused,
      address: desktop === own ? undefined : desktop.control,
    }));
    const shared = {
      name: `${hostname()}: ${own?.name ?? 'a private desktop'}`,
      isStopped: new StopFile().since() !== undefined,
      helpReason: this.#handover.request,
    };
    for (const viewer of this.#viewers.keys()) {
      const { mayControl } = viewer;
      // Whoever controls one desktop can run programs as the user anyway. A viewer gets no way to any other.
      viewer.sendState({ ...shared, mayControl, holder: this.#holderFor(viewer), desktops: mayControl ? links : [] });
    }
  }
}
