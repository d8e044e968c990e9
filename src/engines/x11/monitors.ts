import type { Extensions, Geometry } from 'x11';
import type { Display } from '../../desktop/engine.ts';
import { type Connection, unlessRefused } from './connection.ts';

const GET_MONITORS = 42;
const DEFAULT_DPI = 96;

type Randr = Extensions['randr'];

/** RandR, if it is new enough (1.5) to list monitors. */
export async function openRandr(x: Connection): Promise<Randr | undefined> {
  const randr = await x.extension('randr');
  const version = randr && (await x.ask<number[]>((callback) => randr.QueryVersion(1, 5, callback)));
  return version && (version[0] > 1 || version[1] >= 5) ? randr : undefined;
}

async function rotationOf(x: Connection, randr: Randr, output: number): Promise<number> {
  const { crtc } = await x.ask<{ crtc: number }>((callback) => randr.GetOutputInfo(output, 0, callback));
  const { rotation } = await x.ask<{ rotation: number }>((callback) => randr.GetCrtcInfo(crtc, 0, callback));
  // One bit for each quarter turn to the left; ours is clockwise.
  return (360 - 90 * Math.log2(rotation & 0xf || 1)) % 360;
}

async function describeMonitors(x: Connection, randr: Randr, reply: Buffer, scaleFactor: number): Promise<Display[]> {
  const records: Buffer[] = [];
  for (let at = 24; records.length < reply.readUInt32LE(4); at += 24 + 4 * reply.readUInt16LE(at + 6))
    records.push(reply.subarray(at));
  const primary = records.find((record) => record[4] === 1) ?? records[0];
  return Promise.all(
    records.map(async (record) => {
      const hasOutput = record.readUInt16LE(6) > 0;
      const [name, rotation] = await Promise.all([
        x.ask<string>((callback) => x.client.GetAtomName(record.readUInt32LE(0), callback)),
        hasOutput ? rotationOf(x, randr, record.readUInt32LE(24)).catch(unlessRefused) : 0,
      ]);
      const area = {
        x: record.readInt16LE(8),
        y: record.readInt16LE(10),
        width: record.readUInt16LE(12),
        height: record.readUInt16LE(14),
      };
      return { name, primary: record === primary, area, scaleFactor, rotation: rotation ?? 0 };
    }),
  );
}

/** Asks the server each time, which takes one round trip for as long as its answer stays the same. */
export function monitorReader(x: Connection, randr: Randr | undefined): () => Promise<Display[]> {
  const request = Buffer.alloc(8);
  request.writeUInt32LE(x.root);
  request[4] = 1; // active monitors only
  let last: { answer: Buffer; displays: Display[] } | undefined;
  return async () => {
    const [reply, { data: resources }] = await Promise.all([
      randr && x.askRaw(randr.majorOpcode, GET_MONITORS, request),
      x.property(x.root, 'RESOURCE_MANAGER'),
    ]);
    const answer = Buffer.concat(reply ? [reply, resources] : []);
    if (last?.answer.equals(answer)) return last.displays;
    const scaleFactor = Number(/^Xft\.dpi:\s*([\d.]+)/m.exec(resources.toString())?.[1] ?? DEFAULT_DPI) / DEFAULT_DPI;
    if (randr && reply && reply.readUInt32LE(4) > 0) {
      last = { answer, displays: await describeMonitors(x, randr, reply, scaleFactor) };
      return last.displays;
    }
    const { width, height } = await x.ask<Geometry>((callback) => x.client.GetGeometry(x.root, callback));
    return [{ name: 'screen', primary: true, area: { x: 0, y: 0, width, height }, scaleFactor, rotation: 0 }];
  };
}
