// An IBus engine has a mode of its own, such as Hangul or Latin, which it forgets when another engine is chosen. The mode
// shows only in the properties that the engine sends to the focused field, so we briefly focus a field of our own.

import type { Message } from 'dbus-native';
import { within } from '../../base/async.ts';
import { NAME } from '../../base/product.ts';
import type { Address } from './dbus-message.ts';
import type { DesktopBus } from './desktop-bus.ts';

export const IBUS: Address = ['org.freedesktop.IBus', '/org/freedesktop/IBus'];
const CONTEXT = 'org.freedesktop.IBus.InputContext';
const TAKES_FOCUS_AND_PROPERTIES = 0b1_1000;
const RADIO = 2;
const MENU = 3;
const CHECKED = 1;
/** An engine without modes sends nothing. */
const ANSWER_MS = 250;

/** IBus sends each object as a structure that begins with its type's name and its attachments. */
type WireList = [type: string, attachments: unknown, properties: WireProperty[]];
type WireProperty = [
  type: string,
  attachments: unknown,
  key: string,
  kind: number,
  label: unknown,
  icon: string,
  tooltip: unknown,
  isSensitive: boolean,
  isVisible: boolean,
  state: number,
  children: WireList,
  symbol?: [type: string, attachments: unknown, text: string],
];

export interface ModeProperty {
  readonly key: string;
  readonly kind: number;
  readonly state: number;
  readonly symbol: string | undefined;
}

function modesIn([, , properties]: WireList): ModeProperty[] {
  return properties.flatMap(([, , key, kind, , , , , , state, children, symbol]) => [
    ...(key.startsWith('InputMode') && kind !== MENU ? [{ key, kind, state, symbol: symbol?.[2] }] : []),
    ...modesIn(children),
  ]);
}

/** The program's own field takes the focus back with its next key. */
async function inOwnField<T>(bus: DesktopBus, use: (modes: ModeProperty[], field: Address) => Promise<T>): Promise<T> {
  const field: Address = [IBUS[0], await bus.call<string>(IBUS, `${IBUS[0]}.CreateInputContext`, 's', NAME)];
  const { promise: registered, resolve } = Promise.withResolvers<WireList>();
  function listener({ path, member, body }: Message): void {
    if (path === field[1] && member === 'RegisterProperties' && modesIn(body?.[0] as WireList).length > 0)
      resolve(body?.[0] as WireList);
  }
  bus.raw.connection.on('message', listener);
  try {
    await bus.call(field, `${CONTEXT}.SetCapabilities`, 'u', TAKES_FOCUS_AND_PROPERTIES);
    await bus.call(field, `${CONTEXT}.FocusIn`);
    const properties = await within(ANSWER_MS, registered);
    return await use(properties ? modesIn(properties) : [], field);
  } finally {
    bus.raw.connection.off('message', listener);
    await bus.call(field, `${CONTEXT}.FocusOut`);
    await bus.call(field, 'org.freedesktop.IBus.Service.Destroy');
  }
}

export function readMode(bus: DesktopBus): Promise<ModeProperty[]> {
  return inOwnField(bus, async (modes) => modes);
}

/** A mode is either one item among several, or a single button that changes it with each use. */
export async function restoreMode(bus: DesktopBus, wanted: readonly ModeProperty[]): Promise<void> {
  if (wanted.length === 0) return;
  await inOwnField(bus, async (modes, field) => {
    for (const { key, kind, state, symbol } of wanted) {
      const now = modes.find((mode) => mode.key === key);
      const differs = now && (now.state !== state || now.symbol !== symbol);
      if (differs && (kind !== RADIO || state === CHECKED))
        await bus.call(field, `${CONTEXT}.PropertyActivate`, 'su', key, state);
    }
  });
}
