import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { GUIDS } from '../../../../src/engines/windows/com/interfaces.ts';
import { type WindowsDesktop, windowsPath } from '../../../desktops/windows.ts';
import { Witness } from '../../../desktops/witness.ts';
import { COM_LIBRARIES, compile } from './compiler.ts';

export async function openForm(desktop: WindowsDesktop): Promise<Witness> {
  const [program, form] = [join(desktop.folder, 'form.exe'), new Witness(join(desktop.folder, 'form-events'))];
  await compile('gcc', ['-mwindows', '-o', program, 'form.c', ...COM_LIBRARIES]);
  desktop.open([windowsPath(program), windowsPath(form.file)]);
  return form.ready();
}

/** Registers the fake in the desktop's Wine prefix. It answers only in a server that has the environment given back. */
export async function installFakeAutomation(desktop: WindowsDesktop) {
  const [library, fake] = [join(desktop.folder, 'fake.dll'), new Witness(join(desktop.folder, 'automation-events'))];
  const key = `HKCR\\CLSID\\{${GUIDS.CLSID_CUIAutomation8}}\\InprocServer32`;
  await Promise.all([
    compile('gcc', ['-shared', '-o', library, 'fake-automation.c', ...COM_LIBRARIES]),
    desktop.run(['reg', 'add', key, '/ve', '/d', windowsPath(library), '/f']),
    desktop.run(['reg', 'add', key, '/v', 'ThreadingModel', '/d', 'Both', '/f']),
  ]);
  // Strings that COM keeps for reuse would look as if they had never been freed.
  return { fake, env: { FAKE_AUTOMATION_LOG: windowsPath(fake.file), OANOCACHE: '1' } };
}

/** The form and the fake misbehave for as long as a file with this ending lies beside their reports. */
export async function whileMarked<T>({ file }: Witness, ending: string, work: () => Promise<T>): Promise<T> {
  writeFileSync(`${file}.${ending}`, '');
  try {
    return await work();
  } finally {
    rmSync(`${file}.${ending}`);
  }
}
