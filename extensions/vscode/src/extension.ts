// Wires the extension together. All work on the desktop is the binary's.
import { commands, EventEmitter, type ExtensionContext, lm, window, workspace } from 'vscode';
import { messageOf } from '../../../src/base/errors.ts';
import { NAME } from '../../../src/base/product.ts';
import { ChatTools } from './chat-tools.ts';
import { setUpClients } from './client-set-up.ts';
import { startsWithEditor } from './configuration.ts';
import { askForPort, showStatus, showWhileRunning } from './http-commands.ts';
import { HttpServer } from './http-server.ts';
import { offerMcpServer } from './mcp-provider.ts';
import { binaryPath, type CommandName, commandId, SECTION } from './names.ts';
import { refreshStableCopy } from './stable-copy.ts';

let closeServers: (() => Promise<unknown>) | undefined;

function report(error: unknown): void {
  void window.showErrorMessage(`${NAME}: ${messageOf(error)}`);
}

async function startIfAsked(http: HttpServer): Promise<void> {
  if (startsWithEditor()) await http.start();
}

export function activate(context: ExtensionContext): void {
  const binary = context.asAbsolutePath(binaryPath(process.platform));
  const log = window.createOutputChannel(NAME, { log: true });
  const chatTools = new ChatTools(binary, log);
  const http = new HttpServer({ binary, storage: context.globalStorageUri.fsPath, log, report });
  const settingsChanges = new EventEmitter<void>();
  const status = (): Promise<void> => showStatus(http, binary, log, report);
  const handlers: Record<CommandName, () => Promise<void>> = {
    startHttpServer: () => http.start().then(status),
    stopHttpServer: () => http.stop(),
    showHttpStatus: status,
    setHttpPort: askForPort,
    setUpClients: () => setUpClients(binary),
  };
  const declaredTools: readonly { name: string }[] = context.extension.packageJSON.contributes.languageModelTools;

  context.subscriptions.push(
    log,
    offerMcpServer(binary, settingsChanges.event, report),
    ...declaredTools.map(({ name }) =>
      lm.registerTool<Record<string, unknown>>(name, {
        invoke: ({ input }, token) => chatTools.call(name, input, token),
      }),
    ),
    ...Object.entries(handlers).map(([name, handler]) =>
      commands.registerCommand(commandId(name as CommandName), () => handler().catch(report)),
    ),
    ...showWhileRunning(http),
    workspace.onDidChangeConfiguration((change) => {
      if (!change.affectsConfiguration(SECTION)) return;
      settingsChanges.fire();
      Promise.all([chatTools.close(), http.applySettings()]).catch(report);
    }),
  );
  closeServers = () => Promise.all([chatTools.close(), http.close()]);
  startIfAsked(http).catch(report);
  refreshStableCopy(binary).catch(report);
}

export async function deactivate(): Promise<void> {
  await closeServers?.();
}
