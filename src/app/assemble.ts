// Wires the parts together. The engine and the reader load on first use, so that the tool list comes quickly.

import type { ReadAsset } from '../base/assets.ts';
import type { Log } from '../base/log.ts';
import { Secrets } from '../base/secrets.ts';
import type { Settings } from '../base/settings.ts';
import { Captures } from '../desktop/captures.ts';
import { Desktop } from '../desktop/desktop.ts';
import type { ConnectEngine, Engine } from '../desktop/engine.ts';
import { HeldButtons } from '../desktop/input/held-buttons.ts';
import { Refs } from '../desktop/snapshot/refs.ts';
import { Snapshots } from '../desktop/snapshot/snapshots.ts';
import { TextReader } from '../desktop/text-reader.ts';
import { liveViewHooks } from '../live-view/hooks.ts';
import { personHooks } from '../safety/person.ts';
import { hidingSecrets } from '../safety/privacy/reading.ts';
import { privacyHooks } from '../safety/privacy.ts';
import { recordingHooks } from '../scripting/hooks.ts';
import { activityHooks } from '../server/activity.ts';
import type { Hook } from '../server/hook.ts';
import { monitoringHooks } from '../server/monitoring.ts';
import { Pipeline } from '../server/pipeline.ts';
import { traceHooks } from '../server/trace/hooks.ts';
import { TOOLS } from '../tools/list.ts';
import type { Services, Tool } from '../tools/tool.ts';
import type { ScreenReader } from '../vision/reader.ts';
import { loadReader } from './reader.ts';

export interface Parts {
  readonly tools?: readonly Tool[];
  /** In place of the engine that the settings name. */
  readonly engine?: ConnectEngine;
  /** Further hooks, which run after the built-in ones. */
  readonly hooks?: readonly Hook[];
  /** In place of the built-in OCR. */
  readonly reader?: () => Promise<ScreenReader>;
}

export function assemble(settings: Settings, readAsset: ReadAsset, unmaskedLog: Log, parts: Parts = {}): Pipeline {
  const secrets = new Secrets(process.env);
  const log: Log = (level, message) => unmaskedLog(level, secrets.mask(message));

  async function connect(): Promise<Engine> {
    let engine = await (parts.engine?.() ??
      (await import('../engines/select.ts')).connectEngine(settings, readAsset, log));
    for (const hook of hooks) engine = (await hook.wrapEngine?.(engine)) ?? engine;
    return engine;
  }

  const desktop = new Desktop(connect, settings.scale);
  const text = new TextReader(desktop, async () =>
    hidingSecrets(await (parts.reader?.() ?? loadReader(settings, readAsset, log)), secrets),
  );
  const refs = new Refs();
  const services: Services = {
    settings,
    readAsset,
    log,
    secrets,
    desktop,
    text,
    refs,
    snapshots: new Snapshots(refs),
    heldButtons: new HeldButtons(),
    captures: new Captures(),
  };
  const hooks: readonly Hook[] = [
    privacyHooks,
    personHooks,
    activityHooks,
    liveViewHooks,
    monitoringHooks,
    recordingHooks,
    traceHooks,
  ]
    .flatMap((make) => make(services))
    .concat(parts.hooks ?? []);
  return new Pipeline(parts.tools ?? TOOLS, services, hooks);
}
