// Asks the RemoteDesktop portal for the screens, the pointer and the keyboard.
import { randomUUID } from 'node:crypto';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { DaError } from '../../../base/errors.ts';
import { userFolders } from '../../../base/folders.ts';
import type { Address } from '../../linux/dbus-message.ts';
import { type Bus, variant } from './bus.ts';

export const PORTAL: Address = ['org.freedesktop.portal.Desktop', '/org/freedesktop/portal/desktop'];
export const REMOTE_DESKTOP = 'org.freedesktop.portal.RemoteDesktop';
export const SCREEN_CAST = 'org.freedesktop.portal.ScreenCast';
export const PORTAL_DEVICES = { keyboard: 1, pointer: 2 } as const;

const BOTH_DEVICES = PORTAL_DEVICES.keyboard | PORTAL_DEVICES.pointer;
const MONITORS = 1;
const UNTIL_REVOKED = 2;

type Pair = readonly [number, number];

export interface Grant {
  /** The session's path. */
  readonly session: string;
  readonly devices: number;
  /** The desktop offers no way to send input. */
  readonly isViewOnly?: boolean;
  /** A PipeWire node for each shared output, with its logical place. */
  readonly streams: readonly (readonly [node: number, { readonly position?: Pair; readonly size?: Pair }])[];
}

const newToken = (): string => `da_mcp_${randomUUID().replaceAll('-', '')}`;

/** A portal answers by a signal, from an object whose path follows from a token. The last argument is the options. */
async function request<Results>(
  bus: Bus,
  method: string,
  signature: string,
  leading: readonly unknown[],
  options: Record<string, unknown>,
): Promise<Results> {
  const token = newToken();
  const path = `${PORTAL[1]}/request/${bus.ownName.slice(1).replaceAll('.', '_')}/${token}`;
  const [code, results] = await new Promise<[number, Results]>((resolve, reject) => {
    bus
      .listen<[number, Results]>([PORTAL[0], path], 'org.freedesktop.portal.Request.Response', (...body) =>
        resolve(body),
      )
      .then(() => bus.call(PORTAL, method, signature, ...leading, { ...options, handle_token: variant('s', token) }))
      .catch(reject);
  });
  if (code === 0) return results;
  throw new DaError(
    'PERMISSION_DENIED',
    "the desktop's dialog for sharing the screen was refused or closed",
    'Ask the user. Another call shows the dialog again.',
  );
}

async function createSession(bus: Bus, portal: string): Promise<string> {
  const options = { session_handle_token: variant('s', newToken()) };
  return (await request<{ session_handle: string }>(bus, `${portal}.CreateSession`, 'a{sv}', [], options))
    .session_handle;
}

/** The cursor stays hidden. Asked for its place, Mutter sends that instead of some pictures, and leaves a stale one. */
async function selectMonitors(bus: Bus, session: string): Promise<void> {
  const options = { types: variant('u', MONITORS), multiple: variant('b', true) };
  await request(bus, `${SCREEN_CAST}.SelectSources`, 'oa{sv}', [session], options);
}

/** For a desktop without the RemoteDesktop portal, such as an early COSMIC. Settles when the user has answered. */
export async function askToView(bus: Bus): Promise<Grant> {
  const session = await createSession(bus, SCREEN_CAST);
  await selectMonitors(bus, session);
  const { streams = [] } = await request<Partial<Grant>>(bus, `${SCREEN_CAST}.Start`, 'osa{sv}', [session, ''], {});
  return { session, devices: 0, streams, isViewOnly: true };
}

/** Settles when the user has answered, or at once if the portal remembers an earlier consent. */
export async function askConsent(bus: Bus): Promise<Grant> {
  const tokenFile = join(userFolders().config, 'portal-token');
  const remembered = (await readFile(tokenFile, 'utf8').catch(() => '')).trim();
  const session = await createSession(bus, REMOTE_DESKTOP);
  const selectDevices = (extra: Record<string, unknown>): Promise<unknown> =>
    request(bus, `${REMOTE_DESKTOP}.SelectDevices`, 'oa{sv}', [session], {
      types: variant('u', BOTH_DEVICES),
      persist_mode: variant('u', UNTIL_REVOKED),
      ...extra,
    });
  // A portal rejects a damaged token, where it ignores an expired one.
  await (remembered
    ? selectDevices({ restore_token: variant('s', remembered) }).catch(() => selectDevices({}))
    : selectDevices({}));
  await selectMonitors(bus, session);
  const {
    devices = 0,
    streams = [],
    restore_token: token,
  } = await request<Partial<Grant> & { restore_token?: string }>(
    bus,
    `${REMOTE_DESKTOP}.Start`,
    'osa{sv}',
    [session, ''],
    {},
  );
  // The token of a partial consent is not kept, or the user would never be asked for the rest.
  // Failing to save it only means that the dialog comes again.
  const isWhole = (devices & BOTH_DEVICES) === BOTH_DEVICES && streams.length > 0;
  await keep(tokenFile, isWhole ? token : undefined).catch(() => undefined);
  return { session, devices, streams };
}

async function keep(file: string, token: string | undefined): Promise<void> {
  if (!token) return rm(file, { force: true });
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  await writeFileAtomic(file, token, { mode: 0o600 });
}
