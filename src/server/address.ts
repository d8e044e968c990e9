import type { IncomingMessage } from 'node:http';
import { isIPv6 } from 'node:net';
import { hostname, networkInterfaces } from 'node:os';
import { UsageError } from '../base/errors.ts';
import type { Settings } from '../base/settings.ts';

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

const inUrl = (host: string): string => new URL(`http://${isIPv6(host) ? `[${host.split('%')[0]}]` : host}`).hostname;
const isEverywhere = (host: string): boolean => ['0.0.0.0', '[::]'].includes(inUrl(host));

const isLoopback = (host: string): boolean => LOOPBACK_NAMES.includes(inUrl(host)) || /^127(\.\d+){3}$/.test(host);

/** Whether others on the network could read the token and the screen, without the user having accepted that. */
export const isUnsafeTransport = ({ httpHost, tlsCert, allowPlainHttp }: Settings): boolean =>
  !isLoopback(httpHost) && !tlsCert && !allowPlainHttp;

export function requireSafeTransport(settings: Settings): void {
  if (!isUnsafeTransport(settings)) return;
  throw new UsageError(
    `Plain HTTP on ${settings.httpHost} would show the token and the screen to others on the network. ` +
      'Use --tls-cert and --tls-key, or an SSH tunnel to 127.0.0.1, or accept that with --allow-plain-http.',
  );
}

/** Where a client on this machine finds the server. */
export function originOf({ httpHost, port, tlsCert }: Settings): string {
  return `${tlsCert ? 'https' : 'http'}://${isEverywhere(httpHost) ? 'localhost' : inUrl(httpHost)}:${port}`;
}

/** The names under which the server may be addressed. Any other is a web page that has rebound its own name. */
export function ownNames({ httpHost, allowedHosts }: Settings): string[] {
  const machine = (): string[] => [
    hostname(),
    `${hostname()}.local`,
    ...Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address)),
  ];
  const names = [httpHost, ...allowedHosts, ...(isLoopback(httpHost) ? [] : machine())].filter(
    (name) => isIPv6(name) || URL.canParse(`http://${name}`),
  );
  return [...LOOPBACK_NAMES, ...names.map(inUrl)];
}

export const isOwnHost = ({ headers }: IncomingMessage, names: readonly string[]): boolean =>
  names.includes(URL.parse(`http://${headers.host}`)?.hostname ?? '');
