import { Option } from 'commander';
import { expect, test } from 'vitest';
import { readSettings, SETTINGS } from '../../src/base/settings.ts';
import { checkOptions, settingsFrom } from '../../src/library/settings.ts';

test.for([
  ['DA_MCP_READONLY', 'DA_MCP_READ_ONLY'],
  ['DA_MCP_RAED_ONLY', 'DA_MCP_READ_ONLY'],
  ['DAMCP_READ_ONLY', 'DA_MCP_READ_ONLY'],
  ['da_mcp_read_only', 'DA_MCP_READ_ONLY'],
  ['DA_MCP_FILE_ROOT', 'DA_MCP_FILE_ROOTS'],
  ['DA_MCP_DISABLE_TOOLS', 'DA_MCP_DISABLED_TOOLS'],
  ['DA_MCP_ALLOWED_APPS', 'DA_MCP_ALLOW_APPS'],
  ['DA_MCP_APPS_DENY', 'DA_MCP_DENY_APPS'],
  ['DA_MCP_BLOCKED_PROGRAMS', 'DA_MCP_DENY_APPS'],
  ['DA_MCP_HEADLES', 'DA_MCP_HEADLESS'],
  ['DA_MCP_SECRETS_BANK', 'DA_MCP_SECRET_BANK'],
  ['DA_MCP_APPS_FOR_MY_BANK', 'DA_MCP_APP_FOR_MY_BANK'],
])('%s stops start-up and names %s', ([variable, meant]) => {
  expect(() => readSettings({ [variable]: 'on' })).toThrow(`${variable} is not a setting. Did you mean ${meant}?`);
});

test('a setting with any one letter missing is caught', () => {
  const known = Object.values(SETTINGS).map(({ variable }) => variable);
  for (const variable of known.filter((name) => name.length > 'DA_MCP_LOG'.length)) {
    for (let at = 'DA_MCP_'.length; at < variable.length; at++)
      expect(() => readSettings({ [variable.slice(0, at) + variable.slice(at + 1)]: '1' }), variable).toThrow(
        'Did you mean',
      );
  }
});

test.for([
  'DA_MCP_PRIVATE_DESKTOP',
  'DA_MCP_INSTALL_DIR',
  'DA_MCP_DOWNLOAD_URL',
  'DA_MCP_SECRET_READ_ONLY',
  'DA_MCP_SERVICE_HOST',
  'DA_MCP_SERVICE_PORT',
  'DA_MCP_PORT_3000_TCP',
])('%s is no near miss', (variable) => {
  expect(readSettings({ [variable]: '1' }).readOnly).toBe(false);
});

test('an unknown option of the library names the right one', () => {
  const check = (options) => () => checkOptions(options, ['engine', 'tools', 'settings']);
  expect(check({ headless: true })).toThrow('settings: { headless: … }');
  expect(check({ readonly: true })).toThrow('settings: { readOnly: … }');
  expect(check({ setting: {} })).toThrow('Did you mean settings?');
  expect(check({ colour: 1 })).toThrow('engine, tools, settings');
  expect(() => settingsFrom({ readonly: true })).toThrow('Did you mean readOnly?');
  expect(() => settingsFrom({ allowApps: [] })).toThrow('allowApps is empty');
});

test('programs may be separated by semicolons too', () => {
  expect(readSettings({ DA_MCP_DENY_APPS: 'Slack; Proton Mail,signal' }).denyApps).toEqual([
    'Slack',
    'Proton Mail',
    'signal',
  ]);
});

test('each flag reaches its setting, because commander stores it under the name of that setting', () => {
  const names = Object.values(SETTINGS).map(({ flag }) => new Option(flag).attributeName());
  expect(names).toEqual(Object.keys(SETTINGS));
});
