import { commands, type Disposable, env, type LogOutputChannel, StatusBarAlignment, window } from 'vscode';
import { NAME } from '../../../src/base/product.ts';
import { originOf } from '../../../src/server/address.ts';
import { httpFlags, httpPort, httpSettings, portProblem, saveHttpPort } from './configuration.ts';
import type { HttpServer } from './http-server.ts';
import { commandId } from './names.ts';
import { run } from './run.ts';

/** Shows the server's status. It returns at once, without waiting for a click on one of the message's buttons. */
export async function showStatus(
  server: HttpServer,
  binary: string,
  log: LogOutputChannel,
  report: (error: unknown) => void,
): Promise<void> {
  const status = await server.status();
  const copyAddress = async (): Promise<void> =>
    env.clipboard.writeText((await run(binary, ['token', ...httpFlags()])).output);
  const actions: Record<string, () => unknown> = {
    ...(status === 'stopped'
      ? { Start: () => commands.executeCommand(commandId('startHttpServer')) }
      : { 'Copy Address with Token': copyAddress, Stop: () => server.stop() }),
    'Show Log': () => log.show(),
  };
  const state =
    status === 'stopped'
      ? `is stopped. Its port is ${httpPort()}`
      : `is running at ${originOf(httpSettings())}/mcp${status === 'here' ? '' : ', in another window'}`;
  window
    .showInformationMessage(`The ${NAME} HTTP server ${state}.`, ...Object.keys(actions))
    .then((choice) => choice && actions[choice]())
    .then(undefined, report);
}

export async function askForPort(): Promise<void> {
  const port = await window.showInputBox({
    title: `Port of the ${NAME} HTTP server`,
    prompt: 'Clients that connect over HTTP must then be set up again.',
    value: httpPort(),
    validateInput: portProblem,
  });
  if (port !== undefined) await saveHttpPort(Number(port));
}

/** An open port to the desktop should never be out of sight. */
export function showWhileRunning(server: HttpServer): Disposable[] {
  const item = window.createStatusBarItem('http', StatusBarAlignment.Right);
  item.name = `${NAME} HTTP server`;
  item.tooltip = `The ${NAME} HTTP server is running`;
  item.text = `$(broadcast) ${NAME}`;
  item.command = commandId('showHttpStatus');
  return [item, server.onDidChange(() => (server.isWanted ? item.show() : item.hide()))];
}
