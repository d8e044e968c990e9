import type { Rect } from '../../../base/geometry.ts';
import type { Grant } from './consent.ts';

interface Output {
  readonly id: number;
  readonly logical: Rect;
}

/**
 * The PipeWire node of each shared output, by the output's id. A portal need not tell a stream's position, and KDE's
 * does so only from Plasma 6.6 on. As that shares every output, in their order, the order decides where sizes do not.
 */
export function nodesOfOutputs(streams: Grant['streams'], outputs: readonly Output[]): Map<number, number> {
  const nodes = new Map<number, number>();
  const isEachShared = streams.length === outputs.length;
  for (const [node, { position, size }] of streams) {
    const free = outputs.filter(({ id }) => !nodes.has(id));
    const sameSize = free.filter(({ logical }) => logical.width === size?.[0] && logical.height === size[1]);
    const output = position
      ? free.find(({ logical }) => logical.x === position[0] && logical.y === position[1])
      : (isEachShared || sameSize.length === 1) && (sameSize.at(0) ?? free.at(0));
    if (output) nodes.set(output.id, node);
  }
  return nodes;
}

/**
 * KDE's portal long handed scroll steps on as a distance, in which a wheel's notch is 15. The versions that send input
 * through libei count notches as other portals do, and are known by the mapping id that they give each stream.
 */
export function stepsPerNotch(isKde: boolean, streams: Grant['streams']): number {
  const usesLibei = streams.some(([, properties]) => 'mapping-id' in properties || 'mapping_id' in properties);
  return isKde && !usesLibei ? 15 : 1;
}
