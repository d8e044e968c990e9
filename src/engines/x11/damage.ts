import type { Extensions } from 'x11';
import type { Rect } from '../../base/geometry.ts';
import type { StopWatching } from '../../desktop/engine.ts';
import type { Connection } from './connection.ts';

const BOUNDING_BOX = 2;
const EVERYWHERE: Rect = { x: -32_768, y: -32_768, width: 65_536, height: 65_536 };
/** Between re-armings the server reports only growth of the changed area, which bounds the events of an animation. */
const REARM_MS = 8;

export function watchDamage(x: Connection, damage: Extensions['damage'], onChange: (area: Rect) => void): StopWatching {
  const id = x.client.AllocID();
  let changed: Rect | undefined;
  let timer: NodeJS.Timeout | undefined;
  const rearm = (): void => {
    timer = undefined;
    damage.Subtract(id, 0, 0);
    // Drawing inside the reported area since the report has sent no event of its own.
    if (changed) onChange(changed);
  };
  const stopListening = x.onEvent(({ name, area, damage: source }) => {
    if (name === 'Closed') onChange(EVERYWHERE);
    if (name !== 'DamageNotify' || source !== id || !area) return;
    changed = { x: area.x, y: area.y, width: area.w, height: area.h };
    timer ??= setTimeout(rearm, REARM_MS);
  });
  damage.Create(id, x.root, BOUNDING_BOX);
  damage.Subtract(id, 0, 0);
  return () => {
    clearTimeout(timer);
    stopListening();
    if (!x.isAlive) return;
    damage.Destroy(id);
    x.client.ReleaseID(id);
  };
}
