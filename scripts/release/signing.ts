// Signs what a release build makes, where the environment holds the keys. docs/releasing.md names the variables.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { globSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import type { Signer } from '../build/binary.ts';

const TIMESTAMP_SERVER = 'http://timestamp.digicert.com';
const WINDOWS_KITS = 'C:/Program Files (x86)/Windows Kits/10/bin';

type Environment = NodeJS.ProcessEnv;

/** The error leaves the arguments out, as they may hold a password. */
function run(env: Environment, program: string, ...args: string[]): string {
  const { status, error, stdout, stderr } = spawnSync(program, args, { env, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${program} ${args[0]} failed: ${error?.message ?? stderr + stdout}`);
  return stdout;
}

function required(env: Environment, name: string): string {
  const value = env[name];
  if (!value) throw new Error(`Signing is set up only in part: ${name} is missing.`);
  return value;
}

/** Keys are on the disk only for as long as `use` runs. */
function withPrivateFolder(use: (folder: string) => void): void {
  const folder = mkdtempSync(join(tmpdir(), 'da-mcp-signing-'));
  try {
    use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function signForWindows(env: Environment, file: string): void {
  const signtool = globSync('10.*/x64/signtool.exe', { cwd: WINDOWS_KITS }).sort().at(-1);
  withPrivateFolder((folder) => {
    const certificate = join(folder, 'certificate.pfx');
    writeFileSync(certificate, env.WINDOWS_CERTIFICATE ?? '', 'base64');
    const key: string[] = env.WINDOWS_SIGNTOOL_KEY
      ? JSON.parse(env.WINDOWS_SIGNTOOL_KEY)
      : ['/f', certificate, '/p', required(env, 'WINDOWS_CERTIFICATE_PASSWORD')];
    const digests = ['/fd', 'SHA256', '/tr', TIMESTAMP_SERVER, '/td', 'SHA256'];
    run(env, signtool ? join(WINDOWS_KITS, signtool) : 'signtool', 'sign', ...digests, ...key, file);
  });
}

/** Runs `use` with a keychain that holds the certificate, and that codesign may use without asking. */
function withKeychain(env: Environment, folder: string, use: (keychain: string) => void): void {
  const security = (...args: string[]): string => run(env, 'security', ...args);
  const keychain = join(folder, 'signing.keychain-db');
  const certificate = join(folder, 'certificate.p12');
  const password = randomUUID();
  writeFileSync(certificate, required(env, 'APPLE_CERTIFICATE'), 'base64');
  const searched = security('list-keychains', '-d', 'user').match(/(?<=")\/.*(?=")/g) ?? [];
  security('create-keychain', '-p', password, keychain);
  try {
    security('unlock-keychain', '-p', password, keychain);
    const certificatePassword = required(env, 'APPLE_CERTIFICATE_PASSWORD');
    security('import', certificate, '-k', keychain, '-P', certificatePassword, '-T', '/usr/bin/codesign');
    security('set-key-partition-list', '-S', 'apple-tool:,apple:', '-s', '-k', password, keychain);
    // codesign finds an identity only in the keychains that are searched. Deleting the keychain takes it off that list.
    security('list-keychains', '-d', 'user', '-s', keychain, ...searched);
    use(keychain);
  } finally {
    security('delete-keychain', keychain);
  }
}

/** A bare executable cannot carry its ticket, so Gatekeeper looks that up online. */
function notarise(env: Environment, folder: string, file: string): void {
  const archive = join(folder, 'upload.zip');
  const key = join(folder, 'key.p8');
  writeFileSync(key, required(env, 'APPLE_API_KEY'));
  const account = [
    '--key',
    key,
    '--key-id',
    required(env, 'APPLE_API_KEY_ID'),
    '--issuer',
    required(env, 'APPLE_API_ISSUER'),
  ];
  run(env, 'ditto', '-c', '-k', file, archive);
  const { id, status } = JSON.parse(
    run(env, 'xcrun', 'notarytool', 'submit', archive, ...account, '--wait', '--output-format', 'json'),
  );
  // notarytool succeeds even when the verdict is a refusal.
  if (status !== 'Accepted')
    throw new Error(`Notarisation ended as ${status}: ${run(env, 'xcrun', 'notarytool', 'log', id, ...account)}`);
}

function signForMac(env: Environment, file: string): void {
  withPrivateFolder((folder) => {
    // The entitlements let V8 compile code, and the binary load the addons that it unpacks.
    const hardened = ['--options', 'runtime', '--entitlements', 'sea/entitlements.plist', '--timestamp'];
    // Permissions that the user has granted outlast an upgrade only if the identifier stays.
    const identity = ['--sign', 'Developer ID Application', '--identifier', manifest.name];
    withKeychain(env, folder, (keychain) =>
      run(env, 'codesign', ...identity, '--keychain', keychain, ...hardened, file),
    );
    if (env.APPLE_API_KEY) notarise(env, folder, file);
  });
}

/** Undefined where there is no key for this target. */
export function signerFor(target: string, env: Environment): Signer | undefined {
  if (target.startsWith('darwin') && env.APPLE_CERTIFICATE) return { signProgram: (file) => signForMac(env, file) };
  if (!target.startsWith('win32') || !(env.WINDOWS_CERTIFICATE || env.WINDOWS_SIGNTOOL_KEY)) return undefined;
  // Smart App Control judges each library by itself, also under a signed program.
  const sign = (file: string): void => signForWindows(env, file);
  return { signProgram: sign, signLibrary: sign };
}
