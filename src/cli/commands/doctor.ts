import type { ReadAsset } from '../../base/assets.ts';
import { type AddCommand, settingsOf } from './command.ts';

export function addDoctorCommand(add: AddCommand, readAsset: ReadAsset): void {
  add('doctor', 'Try the desktop, and say how to fix what fails', async (command) =>
    (await import('../doctor.ts')).doctor(command.opts().json, settingsOf(command), readAsset),
  ).option('--json', 'Print JSON');
}
