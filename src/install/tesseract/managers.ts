import which from 'which';
import { succeeds } from '../commands.ts';

export interface Manager {
  readonly program: string;
  readonly commands: readonly (readonly string[])[];
}

const WINGET_FLAGS = [
  '--exact',
  '--silent',
  '--source',
  'winget',
  '--accept-package-agreements',
  '--accept-source-agreements',
];

const MANAGERS: Partial<Record<NodeJS.Platform, readonly Manager[]>> = {
  win32: [
    { program: 'winget', commands: [['install', '--id', 'tesseract-ocr.tesseract', ...WINGET_FLAGS]] },
    { program: 'choco', commands: [['install', 'tesseract', '--yes', '--no-progress']] },
  ],
  darwin: [{ program: 'brew', commands: [['install', 'tesseract']] }],
  linux: [
    { program: 'apt-get', commands: [['update'], ['install', '--yes', 'tesseract-ocr']] },
    { program: 'dnf', commands: [['install', '--assumeyes', 'tesseract']] },
    { program: 'pacman', commands: [['--sync', '--needed', '--noconfirm', 'tesseract', 'tesseract-data-eng']] },
  ],
};

/** The commands that install Tesseract with this machine's package manager. */
export function installCommands(): string[][] {
  const managers = MANAGERS[process.platform] ?? [];
  const manager = managers.find(({ program }) => isOnPath(program));
  if (!manager) {
    throw new Error(
      `Found no package manager (${managers.map(({ program }) => program).join(', ')}). Install Tesseract by hand, and name it in DA_MCP_TESSERACT_BIN.`,
    );
  }
  const sudo = process.platform === 'linux' && process.getuid?.() !== 0 ? ['sudo'] : [];
  return manager.commands.map((args) => [...sudo, manager.program, ...args]);
}

/** winget is an app alias, which cannot be examined as a file but can be run. */
function isOnPath(program: string): boolean {
  return which.sync(program, { nothrow: true }) !== null || (program === 'winget' && succeeds([program, '--version']));
}
