// One program goes by many names: KeePassXC, keepassxc.exe, org.keepassxc.KeePassXC, KeePassXC-2.7.6.AppImage.

const EXTENSION = /\.(exe|com|bat|cmd|lnk|app|appimage|desktop)$/i;
const REVERSED_DOMAIN = /^[a-z]{2,4}(\.[\w-]+){2,}$/;

function wordsOf(name: string): string[] {
  return (
    name
      .normalize('NFKC')
      .toLowerCase()
      .match(/[\p{L}\p{N}\p{M}]+/gu) ?? []
  );
}

const fileName = (name: string): string => name.trim().replace(/^.*[/\\]/s, '');

/** Whether a name is an app's id in the manner of org.gnome.Calculator. */
export const isAppId = (name: string): boolean => REVERSED_DOMAIN.test(fileName(name));

/** A list of programs, as a user names them. Case, punctuation, folders and extensions do not count. */
export class AppNames {
  readonly #names: ReadonlySet<string>;

  constructor(names: readonly string[]) {
    this.#names = new Set(names.map((name) => wordsOf(fileName(name).replace(EXTENSION, '')).join('')));
  }

  /** A listed name also stands for those that add words to it: `libreoffice` includes `libreoffice-calc`. */
  includes(name: string): boolean {
    const file = fileName(name);
    const parts = isAppId(file) ? file.split('.').slice(1) : [];
    return [file.replace(EXTENSION, ''), ...parts]
      .map(wordsOf)
      .some((words) => words.some((_, index) => this.#names.has(words.slice(0, index + 1).join(''))));
  }
}
