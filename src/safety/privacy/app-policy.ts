// Which programs are off limits, by the user's two lists and the well-known password managers.
import { AppNames, isAppId } from '../../base/app-names.ts';
import type { Settings } from '../../base/settings.ts';
import { isUrl } from '../../desktop/launching.ts';

/** In the deny list, this takes the password managers off it. */
const NO_DEFAULTS = 'none';

const PASSWORD_MANAGERS = new AppNames(
  `1Password OnePassword OnePassword7 AuthPass Bitwarden BitwardenDesktop Buttercup Dashlane Enpass gnome-secrets
  iCloudPasswords KeePass KeePass2 KeePassium KeePassX KeePassXC KeeperPasswordManager KeeWeb KeychainAccess
  KWalletManager KWalletManager5 LastPass MacPass NordPass Padloc PasswordSafe ProtonPass pwsafe QtPass RoboForm
  SafeInCloud Seahorse StickyPassword Strongbox ZohoVault com.apple.Passwords org.gnome.World.Secrets`.split(/\s+/),
);
/** These are ordinary words, which count only as a whole name. They are the apps of Apple and of GNOME. */
const PLAINLY_NAMED_MANAGER = /^(\/usr\/bin\/)?(passwords|secrets)$|(^|\/)passwords\.app$/i;
const VAULT_FILE = /\.(kdbx?|psafe3|opvault|agilekeychain|keychain(-db)?)$/i;

/** Programs that start another, which their arguments name. */
const LAUNCHERS = new AppNames(
  `sh bash dash zsh fish cmd powershell pwsh env nohup setsid nice timeout sudo pkexec systemd-run flatpak snap
  firejail mono wine gtk-launch gapplication gio xdg-open kioclient open explorer`.split(/\s+/),
);
/** What a file or a URL resolves to, whatever its own name is. */
const OPENERS = new AppNames(['xdg-open', 'gio']);
const DOCUMENT = /\.(?!(exe|com|bin|bat|cmd|lnk|app|sh|py)$)[a-z][a-z\d]{1,3}$/i;

/** The names of programs that one word of a command line may start. A document's own name tells nothing. */
function programsNamedBy(word: string): string[] {
  // A Windows store app is Publisher.Name_hash!Entry, and may follow shell:AppsFolder\.
  const storeApp = /([\w.-]+)_\w+![\w.]+$/.exec(word)?.[1];
  if (storeApp) return [storeApp, ...storeApp.split('.')];
  if (isUrl(word)) return [word.slice(0, word.indexOf(':'))];
  const bundle = /([^/]+\.app)(\/|$)/.exec(word)?.[1];
  if (bundle) return [bundle, word];
  return DOCUMENT.test(word) && !isAppId(word) ? [] : [word];
}

export class AppPolicy {
  /** Whether only the allowed programs may be seen and operated. */
  readonly hasAllowList: boolean;
  /** Whether password managers, and what they copy, are off limits. */
  readonly guardsPasswords: boolean;
  /** Whether it can refuse anything. */
  readonly isActive: boolean;
  readonly #allowed: AppNames;
  readonly #denied: AppNames;

  constructor({ allowApps, denyApps }: Pick<Settings, 'allowApps' | 'denyApps'>) {
    const denied = denyApps.filter((name) => name.toLowerCase() !== NO_DEFAULTS);
    this.hasAllowList = allowApps.length > 0;
    this.guardsPasswords = denied.length === denyApps.length;
    this.isActive = this.hasAllowList || this.guardsPasswords || denied.length > 0;
    this.#allowed = new AppNames(allowApps);
    this.#denied = new AppNames(denied);
  }

  /** For the names of one program. The deny list beats the allow list, which beats the defaults. */
  judge(names: readonly string[]): 'denied' | 'allowed' | 'unlisted' {
    if (names.some((name) => this.#denied.includes(name))) return 'denied';
    if (names.some((name) => this.#allowed.includes(name))) return 'allowed';
    const isManager = (name: string): boolean => PASSWORD_MANAGERS.includes(name) || PLAINLY_NAMED_MANAGER.test(name);
    return this.guardsPasswords && names.some(isManager) ? 'denied' : 'unlisted';
  }

  /** `resolved` is the command line that `given` comes to, through links and desktop entries. */
  mayLaunch(given: readonly string[], resolved: readonly string[]): boolean {
    const isOpened = OPENERS.includes(resolved[0]) && resolved.length > given.length;
    const verdict = this.judge([resolved[0], ...(isOpened ? [] : [given[0]])].flatMap(programsNamedBy));
    if (verdict === 'denied' || (this.hasAllowList && verdict !== 'allowed')) return false;
    const words = LAUNCHERS.includes(resolved[0]) ? resolved.slice(1) : [];
    const started = words.flatMap((word) => [
      word,
      ...word.split(/[\s;&|()"'`]+/).filter((part) => !PLAINLY_NAMED_MANAGER.test(part)),
    ]);
    const opensVault = [given[0], ...started].some((word) => VAULT_FILE.test(word));
    if (opensVault && this.guardsPasswords && verdict !== 'allowed') return false;
    return started.every((word) => this.judge(programsNamedBy(word)) !== 'denied');
  }
}
