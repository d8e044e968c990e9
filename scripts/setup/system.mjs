import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { MODEL_TASKS } from './model.mjs';
import { run } from './packages.mjs';

/**
 * What shows that a thing is installed (any one of some programs, files or imports in the system's Python), and its
 * packages for apt, dnf and pacman.
 */
const DESKTOP = [
  [['Xvfb'], 'xvfb', 'xorg-x11-server-Xvfb', 'xorg-server-xvfb'],
  [['openbox'], 'openbox', 'openbox', 'openbox'],
  [['dbus-daemon'], 'dbus', 'dbus-daemon', 'dbus'],
  [
    ['/usr/libexec/at-spi-bus-launcher', '/usr/lib/at-spi-bus-launcher'],
    'at-spi2-core',
    'at-spi2-core',
    'at-spi2-core',
  ],
  [['mousepad'], 'mousepad adwaita-icon-theme', 'mousepad', 'mousepad'],
  [
    ['/usr/share/fonts/truetype/dejavu', '/usr/share/fonts/dejavu-sans-fonts', '/usr/share/fonts/TTF/DejaVuSans.ttf'],
    'fonts-dejavu-core',
    'dejavu-sans-fonts',
    'ttf-dejavu',
  ],
];
const WITNESSES = [
  [['xterm'], 'xterm', 'xterm', 'xterm'],
  [['xdotool'], 'xdotool', 'xdotool', 'xdotool'],
  [['xwininfo'], 'x11-utils', 'xwininfo xprop', 'xorg-xwininfo xorg-xprop'],
  [['wmctrl'], 'wmctrl', 'wmctrl', 'wmctrl'],
  [['feh'], 'feh', 'feh', 'feh'],
  [['scrot'], 'scrot', 'scrot', 'scrot'],
  [['tesseract'], 'tesseract-ocr', 'tesseract', 'tesseract tesseract-data-eng'],
  [['chromium', 'chromium-browser', 'google-chrome'], 'chromium', 'chromium', 'chromium'],
];
const WINE = [
  [['wine'], 'wine wine64 fonts-wine', 'wine', 'wine'],
  // Without its preloader, Wine now and then fails to start a program. Only Debian packages that apart.
  [['/usr/lib/wine/wine64-preloader', 'dnf', 'pacman'], 'wine64-preloader', 'wine', 'wine'],
];
const TASKS = [
  [['featherpad'], 'featherpad', 'featherpad', 'featherpad'],
  [['xfce4-terminal'], 'xfce4-terminal', 'xfce4-terminal', 'xfce4-terminal'],
  [['mtpaint'], 'mtpaint', 'mtpaint', 'mtpaint'],
  [['localc'], 'libreoffice-calc libreoffice-gtk3', 'libreoffice-calc libreoffice-gtk3', 'libreoffice-still'],
  [['gtk3-widget-factory'], 'gtk-3-examples at-spi2-core', 'gtk3-devel at-spi2-core', 'gtk3-demos at-spi2-core'],
];
const TESTS = [
  [['WebKitWebDriver'], 'webkit2gtk-driver', 'webkitgtk6.0', 'webkitgtk-6.0'],
  [['x86_64-w64-mingw32-g++'], 'g++-mingw-w64-x86-64-win32', 'mingw64-gcc-c++', 'mingw-w64-gcc'],
  [['/usr/include/wine/wine/windows', '/usr/include/wine/windows'], 'libwine-dev', 'wine-devel', 'wine'],
  [['systemd-analyze'], 'systemd', 'systemd', 'systemd'],
  [['openssl'], 'openssl', 'openssl', 'openssl'],
  [['curl'], 'curl', 'curl', 'curl'],
  [['unzip'], 'unzip', 'unzip', 'unzip'],
  [['git'], 'git', 'git', 'git'],
  [['xinput'], 'xinput', 'xinput', 'xorg-xinput'],
  [['xclip'], 'xclip', 'xclip', 'xclip'],
  [['setxkbmap'], 'x11-xkb-utils', 'setxkbmap', 'xorg-setxkbmap'],
  [['xrandr'], 'x11-xserver-utils', 'xrandr xmodmap', 'xorg-xrandr xorg-xmodmap'],
  [['import'], 'imagemagick', 'ImageMagick', 'imagemagick'],
  [
    ['import gi; gi.require_version("Gtk", "3.0")'],
    'python3-gi gir1.2-gtk-3.0',
    'python3-gobject-devel gtk3',
    'python-gobject gtk3',
  ],
  [['import gi; gi.require_foreign("cairo")'], 'python3-gi-cairo', 'python3-gobject', 'python-cairo'],
  [
    [
      '/usr/share/tesseract-ocr/5/tessdata/deu.traineddata',
      '/usr/share/tesseract/tessdata/deu.traineddata',
      '/usr/share/tessdata/deu.traineddata',
    ],
    'tesseract-ocr-deu',
    'tesseract-langpack-deu',
    'tesseract-data-deu',
  ],
];
/** The programs and fonts of the generated screens. */
const SCREENS = [
  [
    ['/usr/share/doc/adwaita-qt', '/usr/lib64/qt5/plugins/styles/adwaita.so', '/usr/lib/qt/plugins'],
    'adwaita-qt',
    'adwaita-qt5',
    'qt5-base',
  ],
  [['zenity'], 'zenity', 'zenity', 'zenity'],
  [
    ['/usr/share/fonts/truetype/firacode', '/usr/share/fonts/fira-code', '/usr/share/fonts/TTF/FiraCode-Regular.ttf'],
    'fonts-firacode fonts-liberation fonts-noto-core fonts-cantarell fonts-open-sans fonts-roboto-unhinted fonts-inter fonts-crosextra-carlito fonts-lato',
    'fira-code-fonts liberation-fonts google-noto-sans-fonts open-sans-fonts google-roboto-fonts rsms-inter-fonts google-carlito-fonts lato-fonts',
    'ttf-fira-code ttf-liberation noto-fonts cantarell-fonts ttf-opensans ttf-roboto inter-font ttf-carlito ttf-lato',
  ],
];
const SWAY = [
  [['sway'], 'sway', 'sway', 'sway'],
  [['swaybg'], 'swaybg', 'swaybg', 'swaybg'],
  [['grim'], 'grim', 'grim', 'grim'],
  [['wl-copy'], 'wl-clipboard', 'wl-clipboard', 'wl-clipboard'],
  [['Xwayland'], 'xwayland', 'xorg-x11-server-Xwayland', 'xorg-xwayland'],
  [['xhost'], 'x11-xserver-utils', 'xhost', 'xorg-xhost'],
  [['dbus-send'], 'dbus', 'dbus-tools', 'dbus'],
];
const GNOME = [
  [['gnome-shell'], 'gnome-shell libgl1-mesa-dri', 'gnome-shell mesa-dri-drivers', 'gnome-shell mesa'],
  [['gdbus'], 'libglib2.0-bin', 'glib2', 'glib2'],
  [['pipewire'], 'pipewire', 'pipewire', 'pipewire'],
  [['wireplumber'], 'wireplumber', 'wireplumber', 'wireplumber'],
  [
    ['/usr/libexec/xdg-desktop-portal-gnome', '/usr/lib/xdg-desktop-portal-gnome'],
    'xdg-desktop-portal xdg-desktop-portal-gnome',
    'xdg-desktop-portal-gnome',
    'xdg-desktop-portal-gnome',
  ],
];
/** Other toolkits, window managers and servers, which differ from GTK on Openbox in ways that matter. */
const VARIETY = [
  [['import tkinter'], 'python3-tk', 'python3-tkinter tk', 'tk'],
  [['import PyQt5.QtWidgets'], 'python3-pyqt5', 'python3-qt5', 'python-pyqt5'],
  [['import pyatspi'], 'python3-pyatspi', 'python3-pyatspi', 'python-atspi'],
  [['i3'], 'i3-wm', 'i3', 'i3-wm'],
  [['xfwm4'], 'xfwm4', 'xfwm4', 'xfwm4'],
  [['xcompmgr'], 'xcompmgr', 'xcompmgr', 'xcompmgr'],
  [['Xtigervnc', 'Xvnc'], 'tigervnc-standalone-server', 'tigervnc-server-minimal', 'tigervnc'],
];
/** Large downloads that only the slow tests use. */
const SLOW = [
  [['firefox-esr', 'firefox'], 'firefox-esr', 'firefox', 'firefox'],
  // A JDK that is already there may be a headless one, so the sign is the wrapper.
  [
    ['/usr/share/java/java-atk-wrapper.jar', '/usr/lib64/java-atk-wrapper'],
    'default-jdk libatk-wrapper-java-jni',
    'java-devel java-atk-wrapper',
    'jdk-openjdk java-atk-wrapper-openjdk',
  ],
  [
    ['fcitx5'],
    'fcitx5 fcitx5-frontend-gtk3 fcitx5-hangul',
    'fcitx5 fcitx5-gtk3 fcitx5-hangul',
    'fcitx5 fcitx5-gtk fcitx5-hangul',
  ],
  [['/usr/share/ibus/component/hangul.xml'], 'ibus-hangul', 'ibus-hangul', 'ibus-hangul'],
  [['vncviewer'], 'tigervnc-viewer', 'tigervnc', 'tigervnc'],
  ...['caja', 'nemo', 'thunar', 'evince'].map((program) => [[program], program, program, program]),
  [['dunst'], 'dunst', 'dunst', 'dunst'],
  [['tmux'], 'tmux', 'tmux', 'tmux'],
  [['screen'], 'screen', 'screen', 'screen'],
  [
    ['/usr/share/ibus/component/libpinyin.xml'],
    'ibus ibus-gtk3 ibus-libpinyin',
    'ibus ibus-gtk3 ibus-libpinyin',
    'ibus ibus-libpinyin',
  ],
  [
    [
      '/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc',
      '/usr/share/fonts/google-noto-sans-cjk-fonts',
      '/usr/share/fonts/noto-cjk',
    ],
    'fonts-noto-cjk',
    'google-noto-sans-cjk-fonts',
    'noto-fonts-cjk',
  ],
];
/** What puts a test's programs into a network namespace of their own. */
const NAMESPACE = [
  [['unshare'], 'util-linux', 'util-linux', 'util-linux'],
  [['ip', '/usr/sbin/ip'], 'iproute2', 'iproute', 'iproute2'],
];
const CONTAINERS = [
  [['podman'], 'podman', 'podman', 'podman'],
  [['runc', '/usr/sbin/runc'], 'runc', 'runc', 'runc'],
  [['openssl'], 'openssl', 'openssl', 'openssl'],
  [['mmdebstrap', 'debootstrap'], 'mmdebstrap', 'debootstrap', 'debootstrap'],
];
/** What the live view is compared with, and the further programs and fonts of the benchmark's screens. */
const BENCH = [
  [['X0tigervnc', 'x0vncserver'], 'tigervnc-scraping-server', 'tigervnc-server', 'tigervnc'],
  [['geany'], 'geany', 'geany', 'geany'],
  [['/usr/include/gtk-2.0'], 'libgtk2.0-dev gnome-themes-extra', 'gtk2-devel', 'gnome-themes-extra'],
  [
    ['/usr/share/fonts/truetype/wqy', '/usr/share/fonts/wqy-microhei-fonts', '/usr/share/fonts/wenquanyi'],
    'fonts-wqy-microhei fonts-nanum fonts-ipafont-gothic',
    'wqy-microhei-fonts naver-nanum-gothic-fonts ipa-gothic-fonts',
    'wqy-microhei otf-ipafont',
  ],
];
const TEST = [...DESKTOP, ...WITNESSES, ...WINE, ...TASKS, ...TESTS, ...SWAY, ...GNOME, ...VARIETY];
const NEEDS = {
  build: [],
  demo: DESKTOP,
  test: TEST,
  slow: [...TEST, ...SCREENS, ...SLOW],
  clients: [...DESKTOP, ...WITNESSES, ...NAMESPACE],
  deploy: [...DESKTOP, ...WITNESSES, ...NAMESPACE, ...CONTAINERS],
  model: [...DESKTOP, ...WITNESSES, ...MODEL_TASKS],
  bench: [...DESKTOP, ...WITNESSES, ...WINE, ...TASKS, ...TESTS, ...SWAY, ...SCREENS, ...VARIETY, ...SLOW, ...BENCH],
};
const MANAGERS = [
  [
    ['apt-get', 'update', '-qq'],
    ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', 'install', '-y', '-qq', '--no-install-recommends'],
  ],
  [['dnf', 'install', '-y']],
  [['pacman', '-S', '--needed', '--noconfirm']],
];

function isPresent(sign) {
  if (sign.startsWith('import ')) return spawnSync('/usr/bin/python3', ['-c', sign]).status === 0;
  if (sign.startsWith('/')) return existsSync(sign);
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, sign)));
}

export function installSystemPackages(purpose) {
  const missing = process.platform === 'linux' ? NEEDS[purpose].filter(([signs]) => !signs.some(isPresent)) : [];
  if (missing.length === 0) return;
  const manager = MANAGERS.findIndex(([[program]]) => isPresent(program));
  if (manager < 0) {
    console.error(
      `Found none of apt-get, dnf and pacman. Install what Debian calls ${missing.map((need) => need[1]).join(' ')}, then run this again.`,
    );
    process.exit(1);
  }
  const packages = missing.flatMap((need) => need[manager + 1].split(' '));
  const sudo = process.getuid() === 0 ? [] : ['sudo'];
  const commands = MANAGERS[manager].map((command, index, all) => [
    ...sudo,
    ...command,
    ...(index === all.length - 1 ? packages : []),
  ]);
  console.error(`Installing system packages:\n${commands.map((command) => `  ${command.join(' ')}`).join('\n')}`);
  for (const [program, ...args] of commands) run(program, args);
}
