import { createInterface } from 'node:readline/promises';
import { DESCRIPTION, NAME, VERSION } from '../base/product.ts';
import { runInView } from '../install/commands.ts';
import { ownCommand } from '../install/self.ts';

/** For a person who starts the server by hand, where no client is there to speak to it. */
export async function introduce(): Promise<number> {
  const [command, ...args] = ownCommand();
  const self = ownCommand()
    .map((word) => (word.includes(' ') ? `"${word}"` : word))
    .join(' ');
  console.log(`${NAME} ${VERSION}. ${DESCRIPTION}.

It is started by an MCP client, such as Claude, Codex, Cursor or VS Code. To connect one, run:

  ${self} install

or add this to the client's configuration:

  ${JSON.stringify({ mcpServers: { [NAME]: { command, args } } })}

\`doctor\` checks this desktop, and \`help\` lists the other commands.`);
  if (process.platform !== 'win32') return 0;
  // After a double click, the window would close before it could be read.
  const lines = createInterface({ input: process.stdin, output: process.stdout });
  const answer = await lines.question('\nConnect a client now? [y/N] ');
  lines.close();
  if (!/^y/i.test(answer)) return 0;
  const exitCode = runInView([command, ...args, 'install']);
  await createInterface({ input: process.stdin, output: process.stdout }).question('\nPress Enter to close.');
  return exitCode;
}
