import { setTimeout as sleep } from 'node:timers/promises';
import { DEVICES } from '../client/seat.ts';
import type { Compositor } from '../compositor.ts';
import { NEW_DEVICE_MS } from '../input.ts';

/** Events carry the milliseconds of the system's monotonic clock. */
export const timestamp = (): number => Number(BigInt.asUintN(32, process.hrtime.bigint() / 1_000_000n));

/** Plugs a virtual device in on first use. */
export function onDemand<Device>(
  { wayland, seat }: Compositor,
  kind: keyof typeof DEVICES,
  plugIn: () => Device | Promise<Device>,
): () => Promise<Device> {
  let device: Promise<Device> | undefined;
  async function start(): Promise<Device> {
    const isFirst = !(seat.devices & DEVICES[kind]);
    const plugged = await plugIn();
    await wayland.sync();
    if (isFirst) await sleep(NEW_DEVICE_MS);
    return plugged;
  }
  return () => {
    device ??= start();
    return device;
  };
}
