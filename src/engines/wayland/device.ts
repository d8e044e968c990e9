import { setTimeout as sleep } from 'node:timers/promises';
import { DEVICES } from './client/seat.ts';
import type { Compositor } from './compositor.ts';

/** A program starts listening to a seat's first pointer or keyboard only after it has heard of it. */
const NEW_DEVICE_MS = 250;
const PLUG_LIMIT_MS = 3000;

/** Events carry the milliseconds of the system's monotonic clock. */
export const timestamp = (): number => Number(BigInt.asUintN(32, process.hrtime.bigint() / 1_000_000n));

/** Plugs a virtual device in on first use. */
export function onDemand<Device>(
  { wayland, seat }: Compositor,
  kind: keyof typeof DEVICES,
  plugIn: () => Device | Promise<Device>,
): () => Promise<Device> {
  const isThere = (): boolean => Boolean(seat.devices & DEVICES[kind]);
  let device: Promise<Device> | undefined;
  async function start(): Promise<Device> {
    await wayland.sync();
    const isFirst = !isThere();
    const plugged = await plugIn();
    for (const end = performance.now() + PLUG_LIMIT_MS; !isThere() && performance.now() < end; ) await sleep(5);
    if (isFirst) await sleep(NEW_DEVICE_MS);
    await wayland.sync();
    return plugged;
  }
  return () => {
    device ??= start();
    return device;
  };
}
