import { resolve } from 'node:path';
import * as z from 'zod';
import { expandHome } from '../../base/folders.ts';
import { sessionId } from '../../base/settings/engines.ts';
import { path } from '../arguments.ts';
import { appTool } from './define.ts';

/** A debug build's first start is slow. */
const START_MS = 30_000;

const port = z.int().min(1).max(65_535).optional();

export const tauriLaunch = appTool({
  name: 'da_tauri_launch',
  description:
    'Start a built Tauri app through tauri-driver (Linux, Windows), and make its webview the screen. It ends with da_tauri_close, or with the server.',
  effect: 'launches',
  schema: z.strictObject({
    application: path.describe("The app's executable"),
    args: z.array(z.string().max(100_000)).max(1000).default([]),
    port: port.describe('Of a tauri-driver that is running on this machine; by default one is started'),
  }),
  durationMs: () => START_MS,
  async run({ application, ...rest }, { desktop, signal }) {
    const webview = await desktop.need('webview');
    await webview.launch({ application: resolve(expandHome(application)), ...rest }, signal);
    return { data: { ...(await webview.status()) } };
  },
});

export const tauriAttach = appTool({
  name: 'da_tauri_attach',
  description:
    'Make the webview of a running Tauri app the screen, through the WebDriver server embedded in it. The app is never ended.',
  effect: 'launches',
  schema: z.strictObject({
    port: port.describe('On this machine; usually 4445'),
    sessionId: sessionId.optional().describe('Join this session in place of making one'),
  }),
  durationMs: () => START_MS,
  async run(args, { desktop, signal }) {
    const webview = await desktop.need('webview');
    await webview.attach(args, signal);
    return { data: { ...(await webview.status()) } };
  },
});

export const tauriStatus = appTool({
  name: 'da_tauri_status',
  description: 'Say whether an app is connected and answers, how it was connected, and its title and URL.',
  effect: 'reads',
  schema: z.strictObject({}),
  run: async (_, { desktop }) => ({ data: { ...(await (await desktop.need('webview')).status()) } }),
});

export const tauriClose = appTool({
  name: 'da_tauri_close',
  description: 'End an app that da_tauri_launch started, or let go of an attached one, which keeps running.',
  effect: 'acts',
  schema: z.strictObject({}),
  async run(_, { desktop }) {
    const session = await (await desktop.need('webview')).close();
    return { data: { closed: session !== undefined, ...session } };
  },
});
