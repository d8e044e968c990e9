import type { Message } from 'dbus-native';

/** A program's name on the bus, and the path of one of its objects. */
export type Address = readonly [name: string, path: string];

/** `method` has its interface in front. */
export function methodCall(
  [destination, path]: Address,
  method: string,
  signature: string | undefined,
  body: unknown[],
): Message {
  const dot = method.lastIndexOf('.');
  return {
    destination,
    path,
    interface: method.slice(0, dot),
    member: method.slice(dot + 1),
    ...(signature && { signature, body }),
  };
}
