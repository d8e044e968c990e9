// A real code-server with the packaged extension installed, and its windows in Chromium.
import { EventEmitter, once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { zipSync } from 'fflate';
import { chromium } from 'playwright-core';
import { pathWith } from '../../scripts/setup/conda.mjs';
import { CHROMIUM_FLAGS, chromiumPath } from '../desktops/chromium.ts';
import { BINARY } from '../desktops/client.ts';
import { until } from '../desktops/processes.ts';

const QUIET_SETTINGS = {
  'telemetry.telemetryLevel': 'off',
  'update.mode': 'none',
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'extensions.ignoreRecommendations': true,
  'workbench.enableExperiments': false,
  'workbench.startupEditor': 'none',
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'remote.autoForwardPorts': false,
  'json.schemaDownload.enable': false,
  'git.enabled': false,
};

export function writeJson(file, data) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(data));
}

function packProbe(file) {
  const manifest = {
    name: 'probe',
    publisher: 'tests',
    version: '1.0.0',
    engines: { vscode: '^1.106.0' },
    main: 'probe.cjs',
    activationEvents: ['onStartupFinished'],
  };
  const files = {
    'extension/package.json': Buffer.from(JSON.stringify(manifest)),
    'extension/probe.cjs': readFileSync(join(import.meta.dirname, 'probe.cjs')),
  };
  writeFileSync(file, zipSync(files));
  return file;
}

export class EditorWindow {
  #socket;
  #answers = new EventEmitter();
  #count = 0;

  constructor(page, socket) {
    this.page = page;
    this.#socket = socket;
    createInterface(socket)
      .on('line', (line) => this.#answers.emit(String(JSON.parse(line).id), JSON.parse(line)))
      .on('error', () => undefined);
  }

  /** Runs `work(vscode, ...args)` in the window's extension host. */
  async evaluate(work, ...args) {
    const id = ++this.#count;
    this.#socket.write(`${JSON.stringify({ id, source: String(work), args })}\n`);
    const [{ value, error }] = await once(this.#answers, String(id));
    if (error) throw new Error(error);
    return value;
  }

  command(id, ...args) {
    return this.evaluate(async ({ commands }, ...words) => void (await commands.executeCommand(...words)), id, ...args);
  }

  set(key, value) {
    return this.evaluate(
      ({ workspace }, key, value) => workspace.getConfiguration().update(key, value, true),
      key,
      value,
    );
  }

  toolNames() {
    return this.evaluate(({ lm }) => lm.tools.map(({ name }) => name));
  }

  async invoke(name, input = {}) {
    const parts = await this.evaluate(
      async ({ lm }, name, input) =>
        (await lm.invokeTool(name, { input })).content.map(({ value, mimeType, data }) =>
          data ? { mimeType, base64: Buffer.from(data).toString('base64') } : { text: value },
        ),
      name,
      input,
    );
    const image = parts.find(({ mimeType }) => mimeType?.startsWith('image/'));
    return {
      text: parts.flatMap(({ text }) => text ?? []).join('\n'),
      image: image && { mimeType: image.mimeType, bytes: Buffer.from(image.base64, 'base64') },
    };
  }

  /** What a command says. */
  async notificationOf(command) {
    await this.command('notifications.clearAll');
    await this.command(command);
    return this.notification('da-mcp');
  }

  /** Reads the list, as the editor leaves out toasts that follow each other quickly. */
  notification(text) {
    return until(`the notification ${text}`, async () => {
      await this.command('notifications.showList');
      const items = this.page.locator('.notifications-center .notification-list-item', { hasText: text });
      return (await items.allInnerTexts())[0];
    });
  }

  /** What the chat offers for the start of a name. */
  async suggestionsFor(start) {
    await this.command('workbench.action.chat.open', { query: start, isPartialQuery: true });
    await this.command('hideSuggestWidget');
    await this.command('editor.action.triggerSuggest');
    const names = this.page.locator('.suggest-widget.visible .monaco-list-row .label-name');
    await names.first().waitFor({ timeout: 2000 });
    return names.allInnerTexts();
  }

  /** Chooses an item of the pick list that is open. */
  async pick(label) {
    await this.page.locator('.quick-input-list .label-name').getByText(label, { exact: true }).click();
  }
}

export class Editor {
  #desktop;
  #probes = createServer();
  #browser;
  #origin;

  constructor(desktop) {
    this.#desktop = desktop;
    this.data = join(desktop.home, 'editor');
    this.extensions = join(desktop.home, 'extensions');
  }

  /** It ends with `stop` and the desktop. */
  async start(settings) {
    const { home } = this.#desktop;
    const env = {
      PATH: pathWith('code-server'),
      TMPDIR: home,
      // No marketplace.
      EXTENSIONS_GALLERY: '{}',
      PROBE_SOCKET: join(home, 'probe'),
    };
    const offline = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
    const program = ['code-server', '--user-data-dir', this.data, '--extensions-dir', this.extensions, ...offline];
    const run = (...args) => {
      const child = this.#desktop.open([...program, ...args], { env, stdio: ['ignore', 'pipe', 'pipe'] });
      const running = { child, output: '' };
      for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (running.output += chunk));
      return running;
    };
    writeJson(join(this.data, 'User/settings.json'), { ...QUIET_SETTINGS, ...settings });
    this.#probes.listen(env.PROBE_SOCKET);

    const packages = [`${BINARY}.vsix`, packProbe(join(home, 'probe.vsix'))];
    const installer = run(...packages.flatMap((file) => ['--install-extension', file]));
    const [status] = await once(installer.child, 'close');
    if (status !== 0) throw new Error(installer.output);
    // As "Apply Extension to all Profiles" does.
    const list = join(this.extensions, 'extensions.json');
    const installed = JSON.parse(readFileSync(list, 'utf8'));
    for (const { metadata } of installed) metadata.isApplicationScoped = true;
    writeJson(list, installed);

    const server = run('--auth', 'none', '--bind-addr', '127.0.0.1:0', '--disable-workspace-trust');
    this.#browser = await chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
    [, this.#origin] = await until('code-server', () => /listening on (http:\S+)\//.exec(server.output), 60_000);
  }

  /** code-server keeps the list of profiles in the browser. */
  async addProfile(window, name) {
    const path = join(this.data, 'User/profiles', name);
    writeJson(join(path, 'settings.json'), QUIET_SETTINGS);
    const location = { $mid: 1, scheme: 'vscode-remote', authority: new URL(this.#origin).host, path };
    await window.page.evaluate(
      (list) => localStorage.setItem('userDataProfiles', list),
      JSON.stringify([{ name, location }]),
    );
  }

  /** Resolves once the extension has activated by itself. */
  async open(folder, profile = undefined) {
    const page = await (this.#browser.contexts()[0] ?? (await this.#browser.newContext())).newPage();
    const payload = JSON.stringify(profile ? [['profile', profile]] : []);
    const connected = once(this.#probes, 'connection');
    await page.goto(`${this.#origin}/?${new URLSearchParams({ folder, payload })}`);
    const window = new EditorWindow(page, (await connected)[0]);
    await until('the extension to activate', () =>
      window.evaluate(({ extensions }) => extensions.getExtension('da-mcp.da-mcp').isActive),
    );
    // It counts as active after a failure too, which only this reports.
    await window.evaluate(({ extensions }) => extensions.getExtension('da-mcp.da-mcp').activate());
    return window;
  }

  async stop() {
    await this.#browser?.close();
    this.#probes.close();
  }
}
