import { expect, test } from 'vitest';
import { desktopEnvironment } from '../../src/desktop/launching.ts';

const DESKTOP = { HOME: '/home/me', DISPLAY: ':0', PATH: '/usr/bin:/bin', XDG_CURRENT_DESKTOP: 'GNOME', EMPTY: '' };

test.for([
  ['a terminal', {}],
  ['a client with secrets', { DA_MCP_SECRET_BANK: 'a', da_mcp_secret_pin: 'b', Node_Options: '--inspect' }],
  [
    'Electron',
    {
      ELECTRON_RUN_AS_NODE: '1',
      NODE_OPTIONS: '--require /opt/editor/hook.js',
      VSCODE_IPC_HOOK: '/run/a.sock',
      XDG_CURRENT_DESKTOP: 'Unity',
      ORIGINAL_XDG_CURRENT_DESKTOP: 'GNOME',
    },
  ],
  [
    'an AppImage',
    {
      APPDIR: '/opt/my editor/',
      APPIMAGE: '/home/me/Editor.AppImage',
      PATH: '/opt/my editor:/opt/my editor/usr/sbin:/usr/bin:/bin',
      LD_LIBRARY_PATH: '/opt/my editor/usr/lib:',
    },
  ],
  ['an AppImage that passes on few variables', { LD_LIBRARY_PATH: '/tmp/.mount_Editorx1/usr/lib/' }],
  ['a snap', { GTK_PATH: '/snap/code/1/gtk', GTK_PATH_VSCODE_SNAP_ORIG: '' }],
])('a program launched under %s gets the environment of the desktop', ([, added]) => {
  expect(desktopEnvironment({ ...DESKTOP, ...added })).toEqual(DESKTOP);
});

test("keeps the user's own library path", () => {
  expect(desktopEnvironment({ APPDIR: '/opt/a', LD_LIBRARY_PATH: '/opt/a/lib:/opt/ab' })).toEqual({
    LD_LIBRARY_PATH: '/opt/ab',
  });
});
