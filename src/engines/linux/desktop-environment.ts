import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { withoutSecrets } from '../../base/secrets.ts';
import { withAccessibilityOn } from './accessibility.ts';
import { PRIVATE_DESKTOP_MARK } from './session.ts';

/**
 * What describes the machine: its programs, language, fonts and network. Any other variable may lead to the person's
 * session or hold a credential, and no list of those could be complete.
 */
const MACHINE_VARIABLE =
  /^(PATH|USER|LOGNAME|SHELL|TZ|TZDIR|LANG|LANGUAGE|LC_\w+|LOCALE_ARCHIVE|XDG_(DATA|CONFIG)_DIRS|FONTCONFIG_(FILE|PATH)|SSL_CERT_(FILE|DIR)|(HTTPS?|ALL|NO)_PROXY|(https?|all|no)_proxy)$/;

export interface DesktopFolders {
  readonly home: string;
  /** For sockets and all else that ends with the desktop. */
  readonly runtime: string;
}

/** The environment of a private desktop's programs, whose folders this creates. `passed` names further variables to keep. */
export function prepareEnvironment(
  own: NodeJS.ProcessEnv,
  passed: readonly string[],
  { home, runtime }: DesktopFolders,
): NodeJS.ProcessEnv {
  const folders = {
    XDG_CONFIG_HOME: join(home, '.config'),
    XDG_DATA_HOME: join(home, '.local/share'),
    XDG_STATE_HOME: join(home, '.local/state'),
    XDG_CACHE_HOME: join(home, '.cache'),
    // With its default folder, GnuPG finds the person's agent in /run/user whatever the home is.
    GNUPGHOME: join(home, '.local/share/gnupg'),
    XDG_RUNTIME_DIR: runtime,
    // Many programs find a running copy of themselves by a socket in these.
    TMPDIR: join(runtime, 'tmp'),
    TMUX_TMPDIR: runtime,
    SCREENDIR: join(runtime, 'screen'),
  };
  for (const folder of Object.values(folders)) mkdirSync(folder, { recursive: true, mode: 0o700 });
  const kept = Object.entries(withoutSecrets(own)).filter(
    ([name]) => MACHINE_VARIABLE.test(name) || passed.includes(name),
  );
  return withAccessibilityOn({
    LANG: 'C.UTF-8',
    ...Object.fromEntries(kept),
    ...folders,
    HOME: home,
    XAUTHORITY: join(runtime, 'Xauthority'),
    XDG_SESSION_TYPE: 'x11',
    GDK_BACKEND: 'x11',
    QT_QPA_PLATFORM: 'xcb',
    GVFS_DISABLE_FUSE: '1',
    [PRIVATE_DESKTOP_MARK]: '1',
  });
}
