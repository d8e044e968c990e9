// Stand-ins play Apple's and Microsoft's tools, so this shows what they are asked, and not that they agree.
import { expect, test } from 'vitest';
import { signerFor } from '../../scripts/release/signing.ts';
import { standIns } from '../desktops/fixtures.ts';

const APPLE = {
  APPLE_CERTIFICATE: 'YQ==',
  APPLE_CERTIFICATE_PASSWORD: 'hunter2',
  APPLE_API_KEY: 'key',
  APPLE_API_KEY_ID: 'ID',
  APPLE_API_ISSUER: 'issuer',
};

function mac({ status = 'Accepted', codesign = '' } = {}) {
  const xcrun = `echo '{"id":"7","status":"${status}"}'`;
  const { folder, calls } = standIns({ security: '', codesign, ditto: '', xcrun });
  return { calls, sign: () => signerFor('darwin-arm64', { ...APPLE, PATH: folder }).signProgram('da-mcp') };
}

test('nothing is signed without a key for the target', () => {
  const empty = { APPLE_CERTIFICATE: '', WINDOWS_CERTIFICATE: '' };
  const signers = [signerFor('darwin-arm64', empty), signerFor('win32-x64', APPLE), signerFor('linux-x64', APPLE)];
  expect(signers).toEqual([undefined, undefined, undefined]);
});

test('a Mac binary is signed with the hardened runtime and then notarised, and a refusal fails the build', () => {
  const { calls, sign } = mac();
  sign();
  expect(calls().join('\n')).toMatch(/import.*codesign .*--options runtime.*delete-keychain.*notarytool submit/s);
  expect(mac({ status: 'Invalid' }).sign).toThrow('Notarisation ended as Invalid');
});

test('a failure removes the keychain, and tells no password', () => {
  const { calls, sign } = mac({ codesign: 'exit 1' });
  expect(sign).toThrow('codesign --sign failed');
  expect(calls().at(-1)).toMatch(/^security delete-keychain/);
  const { folder } = standIns({ signtool: 'exit 1' });
  const env = { PATH: folder, WINDOWS_CERTIFICATE: 'YQ==', WINDOWS_CERTIFICATE_PASSWORD: 'hunter2' };
  expect(() => signerFor('win32-x64', env).signLibrary('koffi.node')).toThrow(/^signtool sign failed: $/);
});
