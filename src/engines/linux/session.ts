// MCP clients pass on almost none of their environment, so the server looks for the user's desktop itself.
import { existsSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { DaError, systemCodeOf } from '../../base/errors.ts';
import type { Engine } from '../../desktop/engine.ts';
import { ancestorPids, environmentOf, isOwnedByUser, userPids } from './processes.ts';

/** Set in everything that runs on a `--headless` desktop, which is its own server's alone. */
export const PRIVATE_DESKTOP_MARK = 'DA_MCP_PRIVATE_DESKTOP';

const SOCKET_FOLDER = '/tmp/.X11-unix';
const SESSION_VARIABLE =
  /^(DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|SWAYSOCK|HYPRLAND_INSTANCE_SIGNATURE|DBUS_SESSION_BUS_ADDRESS|DESKTOP_SESSION|LANG|LANGUAGE|XMODIFIERS|(LC|XDG|GTK|GDK|QT|XCURSOR)_\w+)$/;

type Session = NodeJS.ProcessEnv;

export interface Connectors {
  x11(environment: NodeJS.ProcessEnv): Promise<Engine>;
  wayland(socketPath: string, environment: NodeJS.ProcessEnv): Promise<Engine>;
}

const displayOf = (session: Session): string | undefined => session.DISPLAY?.replace(/\.0$/, '') || undefined;
const runtimeFolderOf = (session: Session): string => session.XDG_RUNTIME_DIR || `/run/user/${process.getuid?.()}`;
const socketOf = (session: Session): string | undefined =>
  session.WAYLAND_DISPLAY ? resolve(runtimeFolderOf(session), session.WAYLAND_DISPLAY) : undefined;
const desktopOf = (session: Session): string | undefined => displayOf(session) ?? socketOf(session);

/** The server's environment, with what it lacks taken from a session. */
function joined(own: NodeJS.ProcessEnv, session: Session): NodeJS.ProcessEnv {
  const borrowed = Object.entries(session).filter(([name]) => SESSION_VARIABLE.test(name) && !own[name]);
  // A socket's name means nothing apart from its folder.
  const folder = !own.WAYLAND_DISPLAY && session.WAYLAND_DISPLAY && { XDG_RUNTIME_DIR: runtimeFolderOf(session) };
  return { ...own, ...Object.fromEntries(borrowed), ...folder };
}

function ownSockets(folder: string, form: RegExp): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => form.test(name) && isOwnedByUser(`${folder}/${name}`));
}

/** One session for each desktop that this user's programs run on, or that this user started. */
function userSessions(own: NodeJS.ProcessEnv): Session[] {
  const XDG_RUNTIME_DIR = runtimeFolderOf(own);
  const started = [
    ...ownSockets(SOCKET_FOLDER, /^X\d+$/).map((name) => ({ DISPLAY: `:${name.slice(1)}` })),
    ...ownSockets(XDG_RUNTIME_DIR, /^wayland-\d+$/).map((WAYLAND_DISPLAY) => ({ WAYLAND_DISPLAY, XDG_RUNTIME_DIR })),
  ];
  const inUse = userPids().map(environmentOf);
  const privateDisplays = inUse.filter((session) => session[PRIVATE_DESKTOP_MARK]).map(displayOf);
  const byDesktop = new Map<string, Session>();
  for (const session of [...inUse, ...started]) {
    const desktop = desktopOf(session);
    if (!desktop || !/^[:/]/.test(desktop) || privateDisplays.includes(desktop)) continue;
    byDesktop.set(desktop, joined(byDesktop.get(desktop) ?? {}, session));
  }
  return [...byDesktop.values()];
}

async function connectTo(desktop: string, session: Session, connect: Connectors): Promise<Engine> {
  const socket = socketOf(session);
  const viaWayland = (path: string): Promise<Engine> =>
    connect.wayland(path, { ...session, XDG_RUNTIME_DIR: runtimeFolderOf(session) });
  if (desktop === socket) return viaWayland(socket);
  // An X server of its own, such as Xvfb, is meant even on Wayland. XWayland refuses, and stands for its compositor.
  return connect.x11(session).catch((error: unknown) => {
    if (socket && systemCodeOf(error) === 'UNSUPPORTED') return viaWayland(socket);
    throw error;
  });
}

async function connectToOnly(own: NodeJS.ProcessEnv, connect: Connectors): Promise<Engine> {
  const attempts = await Promise.allSettled(
    userSessions(own).map((session) => connectTo(String(desktopOf(session)), joined(own, session), connect)),
  );
  const engines = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : []));
  // A compositor is found both by its own socket and by way of XWayland.
  const ids = [...new Set(engines.map(({ id }) => id))];
  const only = ids.length === 1 ? engines.shift() : undefined;
  await Promise.all(engines.map((engine) => engine.close()));
  if (only) return only;
  const refusal = attempts.find((attempt) => attempt.status === 'rejected' && attempt.reason.code === 'UNSUPPORTED');
  if (ids.length === 0 && refusal?.status === 'rejected') throw refusal.reason;
  const names = ids.map((id) => id.replace(/^\w+ /, '')).join(', ');
  throw new DaError(
    'NO_DISPLAY',
    `DISPLAY is not set, and this user has ${ids.length === 0 ? 'no desktop running' : `several desktops (${names})`}`,
    "Set DISPLAY or WAYLAND_DISPLAY in the server's environment, or start it with --headless.",
  );
}

/** Connects to the desktop that the environment names, else to that of the program that started us, else to the user's only one. */
export async function connectToSession(own: NodeJS.ProcessEnv, connect: Connectors): Promise<Engine> {
  const inherited = ancestorPids().map(environmentOf).filter(desktopOf);
  const named = [own, ...inherited].find(desktopOf);
  if (!named) return connectToOnly(own, connect);
  const display = displayOf(named);
  const isOnIt = (session: Session): boolean =>
    display
      ? displayOf(session) === display
      : socketOf(session) === socketOf({ ...named, XDG_RUNTIME_DIR: named.XDG_RUNTIME_DIR || session.XDG_RUNTIME_DIR });
  const isComplete = own.DBUS_SESSION_BUS_ADDRESS && (display || own.XDG_RUNTIME_DIR);
  const session = joined(own, inherited.find(isOnIt) ?? (isComplete ? own : userSessions(own).find(isOnIt)) ?? {});
  return connectTo(display ?? String(socketOf(session)), session, connect);
}
