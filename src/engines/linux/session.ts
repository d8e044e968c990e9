// MCP clients pass on almost none of their environment, so the server looks for the user's desktop itself.
import { existsSync, readdirSync } from 'node:fs';
import { DaError } from '../../base/errors.ts';
import type { Engine } from '../../desktop/engine.ts';
import { ancestorPids, environmentOf, isOwnedByUser, userPids } from './processes.ts';

/** Set in everything that runs on a `--headless` desktop, which is its own server's alone. */
export const PRIVATE_DESKTOP_MARK = 'DA_MCP_PRIVATE_DESKTOP';

const SOCKET_FOLDER = '/tmp/.X11-unix';
const SESSION_VARIABLE =
  /^(DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|DBUS_SESSION_BUS_ADDRESS|DESKTOP_SESSION|LANG|LANGUAGE|XMODIFIERS|(LC|XDG|GTK|GDK|QT|XCURSOR)_\w+)$/;

type Session = NodeJS.ProcessEnv;
type Connect = (environment: NodeJS.ProcessEnv) => Promise<Engine>;

const displayOf = (session: Session): string | undefined => session.DISPLAY?.replace(/\.0$/, '') || undefined;

/** The server's environment, with what it lacks taken from a session. */
function joined(own: NodeJS.ProcessEnv, session: Session): NodeJS.ProcessEnv {
  const borrowed = Object.entries(session).filter(([name]) => SESSION_VARIABLE.test(name) && !own[name]);
  return { ...own, ...Object.fromEntries(borrowed) };
}

/** One session for each display that this user's programs run on, or that this user started. */
function userSessions(): Session[] {
  const sockets = existsSync(SOCKET_FOLDER) ? readdirSync(SOCKET_FOLDER) : [];
  const started = sockets
    .filter((name) => isOwnedByUser(`${SOCKET_FOLDER}/${name}`))
    .map((name) => ({ DISPLAY: `:${name.slice(1)}` }));
  const inUse = userPids().map(environmentOf);
  const privateDisplays = inUse.filter((session) => session[PRIVATE_DESKTOP_MARK]).map(displayOf);
  const byDisplay = new Map<string, Session>();
  for (const session of [...inUse, ...started]) {
    const display = displayOf(session);
    if (!display?.startsWith(':') || privateDisplays.includes(display)) continue;
    byDisplay.set(display, joined(byDisplay.get(display) ?? {}, session));
  }
  return [...byDisplay.values()];
}

async function connectToOnly(own: NodeJS.ProcessEnv, sessions: readonly Session[], connect: Connect): Promise<Engine> {
  const attempts = await Promise.allSettled(sessions.map((session) => connect(joined(own, session))));
  const engines = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : []));
  if (engines.length === 1) return engines[0];
  await Promise.all(engines.map((engine) => engine.close()));
  const refusal = attempts.find((attempt) => attempt.status === 'rejected' && attempt.reason.code === 'UNSUPPORTED');
  if (engines.length === 0 && refusal?.status === 'rejected') throw refusal.reason;
  const displays = sessions.filter((_, index) => attempts[index].status === 'fulfilled').map(displayOf);
  throw new DaError(
    'NO_DISPLAY',
    `DISPLAY is not set, and this user has ${engines.length === 0 ? 'no desktop running' : `several desktops (${displays.join(', ')})`}`,
    "Set DISPLAY in the server's environment, or start it with --headless.",
  );
}

/** Connects to the desktop in `DISPLAY`, else to that of the program that started us, else to the user's only one. */
export async function connectToSession(own: NodeJS.ProcessEnv, connect: Connect): Promise<Engine> {
  const inherited = ancestorPids().map(environmentOf).filter(displayOf);
  const display = displayOf(own) ?? inherited.map(displayOf).at(0);
  if (display === undefined) return connectToOnly(own, userSessions(), connect);
  const isOnDisplay = (session: Session): boolean => displayOf(session) === display;
  const session =
    inherited.find(isOnDisplay) ?? (own.DBUS_SESSION_BUS_ADDRESS ? own : userSessions().find(isOnDisplay));
  return connect(joined(own, session ?? {}));
}
