// What the manifest declares and the code registers.
import { NAME } from '../../../src/base/product.ts';

/** The prefix of the settings and the commands. */
export const SECTION = 'daMcp';

/** Inside the extension's folder. */
export const binaryPath = (platform: string): string => `bin/${NAME}${platform === 'win32' ? '.exe' : ''}`;

export const COMMAND_TITLES = {
  startHttpServer: 'Start HTTP Server',
  stopHttpServer: 'Stop HTTP Server',
  showHttpStatus: 'Show HTTP Server Status',
  setHttpPort: 'Set HTTP Port',
  setUpClients: 'Set Up Other Clients',
};

export type CommandName = keyof typeof COMMAND_TITLES;

export const commandId = (name: CommandName): string => `${SECTION}.${name}`;

/** Not 0, which takes a free port: clients must find the server again. */
export const PORTS = { minimum: 1, maximum: 65_535 };
