// The programs of the tasks that a model is measured on. Only Debian's are known to behave as the tasks expect.

/** Programs whose packages have their names. */
const programs = (names) => names.split(' ').map((program) => [[program], program]);

const BOTH = [
  ...programs('curl sqlite3 unzip zip'),
  [['/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc'], 'fonts-noto-cjk'],
];
const TUNING = [
  ...programs(
    'abiword fossil geany gimp gnumeric inkscape kolourpaint lxterminal pcmanfm pcmanfm-qt pluma qterminal thunar xarchiver',
  ),
  [['lowriter'], 'libreoffice-writer libreoffice-gtk3'],
  [['loimpress'], 'libreoffice-impress'],
  [['/usr/lib/git-core/git-gui'], 'git-gui'],
  [['idle-python3.11'], 'idle-python3.11'],
  [['/usr/share/adminer'], 'adminer php-cli php-sqlite3'],
];
const UNSEEN = [
  ...programs(
    'ark calligrasheets cherrytree dia dolphin focuswriter gaupol gwenview kate mate-terminal nautilus smplayer syncthing tellico xfe',
  ),
  // KDE's programs show no icons without it.
  [['/usr/share/icons/breeze'], 'breeze-icon-theme'],
  // The file manager cannot search without it.
  [['/usr/share/doc/kio-extras'], 'kio-extras'],
  [['xmgrace'], 'grace'],
  // The package asks for a web server. This one is small, and listens on the loopback address alone.
  [['/usr/share/mediawiki'], 'mediawiki mini-httpd php-cli php-cgi php-sqlite3'],
  [['/usr/share/redmine'], 'redmine redmine-sqlite ruby-webrick'],
];

export const MODEL_TASKS = [...BOTH, ...TUNING, ...UNSEEN].map(([signs, packages]) => [
  signs,
  packages,
  packages,
  packages,
]);
