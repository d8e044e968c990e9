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
    'audacious caja evince file-roller flac gedit gthumb kid3-qt konsole librecad nedit osmo photoflare planner poedit tkremind xfig',
  ),
  [['doublecmd'], 'doublecmd-gtk'],
  [['gramps'], 'gramps python3-icu'],
  [['pdftotext'], 'poppler-utils'],
  [['/usr/lib/python3/dist-packages/django'], 'python3-django'],
  [['/usr/lib/python3/dist-packages/notebook'], 'jupyter-notebook python3-ipykernel'],
  // With php-cgi, apt brings no web server along.
  [['/usr/share/shaarli'], 'shaarli php-cli php-cgi fonts-fork-awesome'],
];

export const MODEL_TASKS = [...BOTH, ...TUNING, ...UNSEEN].map(([signs, packages]) => [
  signs,
  packages,
  packages,
  packages,
]);
