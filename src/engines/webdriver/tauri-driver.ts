// Starts a tauri-driver of our own, on the desktop that the system engine finds and on ports that are free.
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { onExit } from 'signal-exit';
import { DaError, hasCode, quote } from '../../base/errors.ts';
import { expandHome } from '../../base/folders.ts';
import type { ConnectEngine } from '../../desktop/engine.ts';
import { desktopEnvironment } from '../../desktop/launching.ts';
import { waitUntil } from '../../desktop/waiting.ts';
import { isListening } from './session.ts';

/** Long enough to see it fail to find the native driver. */
const EARLY_EXIT_MS = 200;
const START_MS = 20_000;
const HOW_TO_GET =
  'It comes from `cargo install tauri-driver --locked`, and needs WebKitWebDriver (Linux) or msedgedriver (Windows) on the PATH. DA_MCP_TAURI_DRIVER names it. On macOS, use da_tauri_attach.';

export interface OwnDriver {
  readonly url: string;
  /** Ends it, with the native driver and the app. */
  stop(): Promise<void>;
}

export const onLoopback = (port: number): string => `http://127.0.0.1:${port}`;

async function twoFreePorts(): Promise<number[]> {
  const servers = [createServer(), createServer()];
  for (const server of servers) await once(server.listen(0, '127.0.0.1'), 'listening');
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export async function startTauriDriver(
  program: string,
  connectSystem: ConnectEngine,
  signal: AbortSignal,
): Promise<OwnDriver> {
  const system = await connectSystem();
  const cancelCloseOnExit = onExit(() => void system.close(), { alwaysLast: true });
  const stop = (): Promise<void> => {
    cancelCloseOnExit();
    return system.close();
  };
  const failure = (fault: string): DaError => new DaError('NOT_FOUND', `${quote(program)} ${fault}`, HOW_TO_GET);
  try {
    const { programs } = system;
    if (!programs) throw failure('cannot be started on this desktop');
    const [port, nativePort] = await twoFreePorts();
    const argv = [expandHome(program), '--port', String(port), '--native-port', String(nativePort)];
    const { exitCode, output = '' } = await programs
      .launch(
        { argv, cwd: process.cwd(), env: desktopEnvironment(programs.environment) },
        { watchMs: EARLY_EXIT_MS, outlivesServer: false, signal },
      )
      .catch((error: unknown) => {
        throw hasCode(error, 'NOT_FOUND') ? failure('was not found') : error;
      });
    if (exitCode !== undefined) throw failure(`ended with code ${exitCode}: ${quote(output.trim(), 400)}`);
    const url = onLoopback(port);
    const wait = { timeoutMs: START_MS, intervalMs: 25, signal };
    if (await waitUntil(wait, async () => (await isListening(url)) || undefined)) return { url, stop };
    throw failure(`did not answer in ${START_MS / 1000} s`);
  } catch (error) {
    await stop();
    throw error;
  }
}
