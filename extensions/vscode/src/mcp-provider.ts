import { type Disposable, type Event, lm, McpStdioServerDefinition, Uri } from 'vscode';
import { NAME, VERSION } from '../../../src/base/product.ts';
import { stdioArguments } from './configuration.ts';
import { editorVariables, SERVER_FOLDER } from './server-environment.ts';

function definitionFor(binary: string): McpStdioServerDefinition {
  const args = stdioArguments();
  const removed = Object.fromEntries(editorVariables().map((name) => [name, null]));
  // The editor keeps a tool list for as long as the version stays the same.
  const definition = new McpStdioServerDefinition(NAME, binary, args, removed, [VERSION, ...args].join(' '));
  definition.cwd = Uri.file(SERVER_FOLDER);
  return definition;
}

/** The editor starts and stops this server, and stops it too when its definition changes. */
export function offerMcpServer(
  binary: string,
  onSettingsChange: Event<void>,
  report: (error: unknown) => void,
): Disposable {
  return lm.registerMcpServerDefinitionProvider(NAME, {
    onDidChangeMcpServerDefinitions: onSettingsChange,
    provideMcpServerDefinitions() {
      try {
        return [definitionFor(binary)];
      } catch (error) {
        // After a throw, the editor would keep the server with its old settings.
        report(error);
        return [];
      }
    },
  });
}
