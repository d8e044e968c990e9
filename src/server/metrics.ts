import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { VERSION } from '../base/product.ts';

const DURATION_BUCKETS_SECONDS = [0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 60];

/** A server's figures for Prometheus. No label holds anything that a client chose or the screen showed. */
export class Metrics {
  readonly #registry = new Registry();
  readonly #registers = [this.#registry];
  readonly calls = new Counter({
    name: 'da_mcp_calls_total',
    help: 'Tool calls that have ended, by tool and by ok or error code.',
    labelNames: ['tool', 'outcome'],
    registers: this.#registers,
  });
  readonly callSeconds = new Histogram({
    name: 'da_mcp_call_duration_seconds',
    help: 'The time from the arrival of a tool call to its end.',
    labelNames: ['tool'],
    buckets: DURATION_BUCKETS_SECONDS,
    registers: this.#registers,
  });
  readonly callsRunning = this.#gauge('calls_running', 'Tool calls that are waiting or running.');
  readonly desktopStarts = new Counter({
    name: 'da_mcp_desktop_starts_total',
    help: 'Times that the server has started or joined a desktop. More than one means that a desktop died.',
    registers: this.#registers,
  });
  readonly helpWanted = this.#gauge('help_wanted', '1 while the agent waits for a person.');
  readonly takenOver = this.#gauge('taken_over', '1 while a person has taken the desktop over.');
  readonly #desktopUp = this.#gauge('desktop_up', '1 while the private desktop answers.');

  constructor() {
    collectDefaultMetrics({ register: this.#registry, eventLoopMonitoringPrecision: 100 });
    const info = { name: 'da_mcp_build_info', help: 'The version, as a label.', labelNames: ['version'] };
    new Gauge({ ...info, registers: this.#registers }).set({ version: VERSION }, 1);
  }

  get contentType(): string {
    return this.#registry.contentType;
  }

  /** `isDesktopUp` is undefined where the desktop is not the server's own. */
  render(isDesktopUp: boolean | undefined): Promise<string> {
    if (isDesktopUp === undefined) this.#desktopUp.remove();
    else this.#desktopUp.set(Number(isDesktopUp));
    return this.#registry.metrics();
  }

  #gauge(name: string, help: string): Gauge {
    return new Gauge({ name: `da_mcp_${name}`, help, registers: this.#registers });
  }
}
