import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import type { ReadAsset } from '../../base/assets.ts';
import { UsageError } from '../../base/errors.ts';
import { type AddCommand, settingsOf } from './command.ts';

const DEFAULT_IDLE_MINUTES = 60;
/** `setTimeout` cannot wait much longer than this. */
const MAX_IDLE_MINUTES = 35_000;

function rowNumber(text: string): number {
  if (!/^\s*[1-9]\d*\s*$/.test(text)) throw new InvalidArgumentError('Give the number that a spreadsheet shows.');
  return Number(text);
}

const rowNumbers = (text: string, earlier: number[] = []): number[] => [...earlier, ...text.split(',').map(rowNumber)];

function separator(text: string): string {
  if (text === 'tab' || text === '\\t') return '\t';
  if (/^[^"\r\n]$/.test(text)) return text;
  throw new InvalidArgumentError('Give one character other than a quote, or the word tab.');
}

function minutes(text: string): number {
  if (Number(text) > 0 && Number(text) <= MAX_IDLE_MINUTES) return Number(text);
  throw new InvalidArgumentError(`Give a number of minutes, up to ${MAX_IDLE_MINUTES}.`);
}

const idleOption = (): Option =>
  new Option('--idle-minutes <number>', 'How long a new session outlives its last call')
    .argParser(minutes)
    .default(DEFAULT_IDLE_MINUTES);

async function runCall(command: Command, readAsset: ReadAsset): Promise<number> {
  const [tool, ...words] = command.args;
  if (words.length === 1 && ['--help', '-h'].includes(words[0]))
    return (await import('../tool-help.ts')).showTools(tool, settingsOf(command));
  const { session, idleMinutes, plain, json } = command.opts();
  const isPlain = plain ?? (!json && process.stdout.isTTY === true);
  const request = (await import('../call-request.ts')).requestOf(command.args, isPlain);
  if (session === undefined) return (await import('../call.ts')).call(request, settingsOf(command), readAsset);
  const { callInSession } = await import('../../scripting/session/client.ts');
  return callInSession(session, request, command.optsWithGlobals(), idleMinutes);
}

async function runSession(command: Command, readAsset: ReadAsset): Promise<number> {
  const [action, name] = command.args;
  const client = await import('../../scripting/session/client.ts');
  if (action === 'list') return client.listSessions();
  if (name === undefined) throw new UsageError(`session ${action} needs a name. \`session list\` shows them.`);
  if (action === 'close') return client.closeSession(name);
  const { serveSession } = await import('../../scripting/session/server.ts');
  return serveSession(name, command.optsWithGlobals(), command.opts().idleMinutes, readAsset);
}

export function addShellCommands(add: AddCommand, readAsset: ReadAsset): void {
  add('call', 'Run one tool and print its result', (command) => runCall(command, readAsset))
    .argument('<tool>', 'such as da_click; options and settings go before it')
    .argument('[arguments...]', '--name value, one JSON object, or @FILE with that object (@- is stdin)')
    .option('--session <name>', 'Keep refs, captures and a private desktop for further calls with this name')
    .addOption(idleOption())
    .addOption(new Option('--plain', 'Print text, as at a terminal').conflicts('json'))
    .option('--json', 'Print JSON, as into a pipe')
    .passThroughOptions();

  add('tools', "List the tools, or give one's arguments", async (command) =>
    (await import('../tool-help.ts')).showTools(command.args[0], settingsOf(command)),
  ).argument('[tool]');

  add('session', 'List or close the sessions of call --session', (command) => runSession(command, readAsset))
    .addArgument(new Argument('<action>', 'serve runs one in the foreground').choices(['list', 'close', 'serve']))
    .argument('[name]')
    .addOption(idleOption());

  add('run', 'Run a script, once or for each row of a CSV file', async (command) =>
    (await import('../../scripting/run.ts')).run(command.args[0], command.opts(), settingsOf(command), readAsset),
  )
    .argument('<file>', 'the body of an async function, as for da_script')
    .option('--rows <file>', 'Run it for each row of this CSV or TSV file, with the cells in `row`')
    .option('--resume', 'Skip the rows that an earlier run has done or left unsure')
    .addOption(new Option('--restart', 'Forget the earlier run').conflicts(['resume', 'redo', 'markDone']))
    .option('--redo <rows>', 'Resume, and enter these rows again, such as 7,12', rowNumbers)
    .option('--mark-done <rows>', 'Resume, and count these rows as done', rowNumbers)
    .option('--output <folder>', 'Where the report goes (default: beside the rows)')
    .option('--header <row>', 'The row that has the headings (default: found)', rowNumber)
    .option('--separator <character>', 'What separates the cells, or tab (default: found)', separator)
    .option('--encoding <name>', 'For a file that is not Unicode, such as windows-1252');

  add('trace', "Write a trace's timeline anew, or print it as a script", async (command) =>
    (await import('../../scripting/trace-command.ts')).openTrace(command.args[0], command.opts().script === true),
  )
    .argument('<folder>', 'a trace, or the folder of --trace for its latest one')
    .option('--script', 'Print a script that repeats its actions');
}
