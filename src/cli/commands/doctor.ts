import type { ReadAsset } from '../../base/assets.ts';
import { SHELL_OPEN_COMMAND } from '../../engines/windows/command-line.ts';
import { WINDOW_COMMAND } from '../self-test/protocol.ts';
import { type AddCommand, settingsOf } from './command.ts';

export function addDoctorCommand(add: AddCommand, readAsset: ReadAsset): void {
  const { parent: program } = add('doctor', 'Try the desktop, and say how to fix what fails', async (command) =>
    (await import('../doctor.ts')).doctor(command.opts(), settingsOf(command), readAsset),
  )
    .option('--json', 'Print JSON')
    .option('--self-test', 'Also open a test window, operate it through the tools, and write a report')
    .option('--report <file>', "Where the self-test's report goes (default: the cache folder)");

  // The server starts these two for itself.
  program
    ?.command(`${WINDOW_COMMAND} <folder> <pid>`, { hidden: true })
    .action(async (folder: string, pid: string) =>
      (await import('../self-test/window.ts')).showTestWindow(folder, Number(pid)),
    );
  program?.command(`${SHELL_OPEN_COMMAND} <file>`, { hidden: true }).action(async (file: string) => {
    const { openWithShell } = await import('../../engines/windows/shell.ts');
    const { loadWin32 } = await import('../../engines/windows/win32.ts');
    console.log(JSON.stringify(openWithShell(loadWin32(), file, process.cwd())));
  });
}
