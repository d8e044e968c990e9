import {
  CLOSE_TOO_MANY,
  CLOSE_WRONG_SECRET,
  type DesktopLink,
  type PageMessage,
  type ServerMessage,
  SUBPROTOCOL,
  type ViewState,
} from '../protocol.ts';
import { replaceCalls, updateCalls } from './calls.ts';
import { byId, showProblem, textElement } from './dom.ts';
import { keys, listenToInput } from './input.ts';
import { afterDrawing, draw, markTarget, resize } from './screen.ts';

const MIN_RETRY_MS = 250;
const MAX_RETRY_MS = 3000;
const WRONG_ADDRESS = 'This address is incomplete or no longer valid. Run "da-mcp watch" for the current one.';
const STATUS: Record<ViewState['holder'], string> = {
  agent: 'The agent has the desktop',
  you: 'You have the desktop, and the agent is paused',
  another: 'Another person has the desktop, and the agent is paused',
  away: 'The agent is paused until somebody hands the desktop back',
};

const takeOver = byId('take-over');
const handBack = byId('hand-back');
const decline = byId('decline');
let socket: WebSocket | undefined;
let retryMs = MIN_RETRY_MS;
/** Whether this page had the desktop when it last heard from the server. */
let hadControl = false;
let shownDesktops = '';

function send(message: PageMessage): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function showDesktops(desktops: readonly DesktopLink[]): void {
  // Replacing the links would take the focus from one of them.
  if (JSON.stringify(desktops) === shownDesktops) return;
  shownDesktops = JSON.stringify(desktops);
  byId('desktops').hidden = desktops.length < 2;
  const items = desktops.map(({ name, address, isPaused }) => {
    const link = textElement('a', isPaused ? `${name} (paused)` : name);
    if (address && /^https?:/.test(address)) link.href = address;
    else link.setAttribute('aria-current', 'page');
    const item = document.createElement('li');
    item.append(link);
    return item;
  });
  byId('desktop-list').replaceChildren(...items);
}

function showState({ name, mayControl, holder, isStopped, helpReason, desktops }: ViewState): void {
  const hasControl = holder === 'you';
  const isAsking = helpReason !== undefined;
  const status = isStopped && holder === 'agent' ? 'The agent is stopped until "da-mcp resume"' : STATUS[holder];
  const focused = document.activeElement;
  document.title = `${isAsking ? 'Help wanted: ' : ''}${name} · da-mcp`;
  document.body.dataset.holder = holder;
  byId('name').textContent = name;
  byId('status').textContent = mayControl ? status : `${status} (view only)`;
  byId('help').hidden = !isAsking;
  byId('reason').textContent = helpReason ?? '';
  takeOver.hidden = !mayControl || hasControl;
  handBack.hidden = !mayControl || holder === 'agent' || holder === 'another';
  decline.hidden = !mayControl || holder !== 'agent';
  keys.hidden = !hasControl;
  showDesktops(desktops);
  if (hasControl) markTarget();
  if (hasControl && (!hadControl || focused === document.body)) keys.focus({ preventScroll: true });
  // The focus moves on from a button that has gone, but never from the desktop: the next space would press it.
  else if (focused !== keys && focused?.closest('[hidden]')) takeOver.focus();
  hadControl = hasControl;
}

function showOffline(status: string): void {
  document.body.dataset.holder = 'offline';
  byId('status').textContent = status;
  for (const control of [takeOver, handBack, decline, keys]) control.hidden = true;
}

function connect(): void {
  const secret = location.hash.slice(1);
  if (!/^[\w-]{43}$/.test(secret)) {
    showOffline(WRONG_ADDRESS);
    return;
  }
  const opened = new WebSocket(new URL('.', location.href).href.replace(/^http/, 'ws'), [SUBPROTOCOL, secret]);
  socket = Object.assign(opened, { binaryType: 'arraybuffer' });
  let hasCalls = false;
  let wantsControlAgain = hadControl;

  function receive(message: ServerMessage): void {
    if (message.type === 'state') {
      retryMs = MIN_RETRY_MS;
      if (wantsControlAgain && message.state.holder === 'away') send({ type: 'takeOver' });
      wantsControlAgain = false;
      showState(message.state);
    } else if (message.type === 'calls') {
      (hasCalls ? updateCalls : replaceCalls)(message.calls);
      hasCalls = true;
    } else if (message.type === 'size') resize(message.size);
    else if (message.type === 'updated') afterDrawing(() => send({ type: 'shown' }));
    else showProblem(message.message);
  }

  opened.addEventListener('message', ({ data }) => (typeof data === 'string' ? receive(JSON.parse(data)) : draw(data)));
  opened.addEventListener('close', ({ code }) => {
    if (code === CLOSE_WRONG_SECRET) {
      showOffline(WRONG_ADDRESS);
      return;
    }
    showOffline(
      code === CLOSE_TOO_MANY ? 'Too many pages show this desktop. Waiting for one to close…' : 'Reconnecting…',
    );
    setTimeout(connect, retryMs);
    retryMs = Math.min(2 * retryMs, MAX_RETRY_MS);
  });
}

takeOver.addEventListener('click', () => send({ type: 'takeOver' }));
handBack.addEventListener('click', () => send({ type: 'handBack' }));
decline.addEventListener('click', () => send({ type: 'decline' }));
listenToInput(send, () => handBack.focus());
window.addEventListener('hashchange', () => location.reload());
connect();
