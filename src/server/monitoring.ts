import { DaError } from '../base/errors.ts';
import type { Desktop } from '../desktop/desktop.ts';
import { handoverOf } from '../tools/handover.ts';
import type { Call, Services } from '../tools/tool.ts';
import { desktopNotesHook } from './desktop-notes.ts';
import type { Hook } from './hook.ts';
import type { Metrics } from './metrics.ts';

const metricsByDesktop = new WeakMap<Desktop, Promise<Metrics>>();

/** The metrics of the server that has these services, loaded on first use. */
export function metricsOf({ desktop }: Pick<Services, 'desktop'>): Promise<Metrics> {
  const metrics = metricsByDesktop.get(desktop) ?? import('./metrics.ts').then(({ Metrics }) => new Metrics());
  metricsByDesktop.set(desktop, metrics);
  return metrics;
}

function metricsHook(services: Services): Hook {
  const record = (change: (metrics: Metrics) => void): void => void metricsOf(services).then(change);
  const arrivals = new WeakMap<Call, number>();
  const handover = handoverOf(services);
  handover.on('change', () =>
    record(({ helpWanted, takenOver }) => {
      helpWanted.set(Number(handover.request !== undefined));
      takenOver.set(Number(handover.isTakenOver));
    }),
  );
  return {
    wrapEngine(engine) {
      record(({ desktopStarts }) => desktopStarts.inc());
      return engine;
    },
    admit(call) {
      arrivals.set(call, performance.now());
      record(({ callsRunning }) => callsRunning.inc());
    },
    after(call, outcome) {
      // A name that a client made up would add a series each time.
      const tool = call.checked?.tool.name ?? 'unchecked';
      const arrival = arrivals.get(call);
      const now = performance.now();
      record(({ calls, callsRunning, callSeconds }) => {
        calls.inc({ tool, outcome: outcome instanceof DaError ? outcome.code : 'ok' });
        if (arrival === undefined) return;
        callsRunning.dec();
        callSeconds.observe({ tool }, (now - arrival) / 1000);
      });
    },
  };
}

export function monitoringHooks(services: Services): Hook[] {
  const { headless, metrics } = services.settings;
  return [...(headless ? [desktopNotesHook(services)] : []), ...(metrics ? [metricsHook(services)] : [])];
}
