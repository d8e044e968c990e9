import { capture, runInView, type Say, shown, succeeds } from '../commands.ts';
import type { UpgradeOptions } from './binary.ts';

const PREVIOUS = 'refs/da-mcp/previous';
const INSTALLED = 'refs/da-mcp/installed';
const STEPS = [
  ['npm', 'ci'],
  ['npm', 'run', 'build'],
  ['npm', 'run', 'typecheck'],
];

class Checkout {
  readonly #folder: string;
  readonly #say: Say;

  constructor(folder: string, say: Say) {
    this.#folder = folder;
    this.#say = say;
  }

  git(...args: string[]): string {
    return capture(['git', ...args], this.#folder);
  }

  holds(...args: string[]): boolean {
    return succeeds(['git', ...args], this.#folder);
  }

  setEditsAside(force: boolean | undefined): void {
    if (this.git('status', '--porcelain') === '') return;
    if (!force) throw new Error('The checkout has uncommitted changes. Commit them, or pass --force to stash them.');
    this.git('stash', 'push', '--include-untracked', '--message', 'Before da-mcp upgrade');
    this.#say('Your uncommitted changes are stashed; `git stash pop` brings them back.');
  }

  /** Builds after `move` has changed the branch, and goes back if that fails. */
  rebuildAfter(move: readonly string[]): void {
    const before = this.git('rev-parse', 'HEAD');
    this.git(...move);
    const failed = this.#firstFailingStep();
    if (!failed) {
      if (this.git('rev-parse', 'HEAD') !== before) this.git('update-ref', PREVIOUS, before);
      this.git('update-ref', INSTALLED, 'HEAD');
      return;
    }
    // Unlike --hard, this stops at an edit that was made meanwhile.
    this.git('reset', '--keep', before);
    const again = this.#firstFailingStep();
    throw new Error(
      `\`${shown(failed)}\` failed, so the checkout went back to ${before.slice(0, 7)}${again ? `, where \`${shown(again)}\` fails too` : ''}.`,
    );
  }

  #firstFailingStep(): string[] | undefined {
    return STEPS.find((step) => runInView(step, { cwd: this.#folder }) !== 0);
  }
}

function rollBack(checkout: Checkout, force: boolean | undefined): void {
  if (!checkout.holds('rev-parse', '--verify', PREVIOUS))
    throw new Error('No upgrade has been made in this checkout, so there is nothing to roll back.');
  if (checkout.git('rev-parse', 'HEAD') !== checkout.git('rev-parse', INSTALLED)) {
    throw new Error(
      `The branch has moved since the upgrade, and rolling back could lose commits. The commit before the upgrade is ${PREVIOUS}.`,
    );
  }
  checkout.setEditsAside(force);
  checkout.rebuildAfter(['reset', '--keep', PREVIOUS]);
}

/** Says whether the build changed. */
export function upgradeCheckout(folder: string, { check, force, rollback }: UpgradeOptions, say: Say): boolean {
  const checkout = new Checkout(folder, say);
  if (!checkout.holds('symbolic-ref', 'HEAD'))
    throw new Error('The checkout has a detached head. Switch to a branch first.');
  if (rollback) rollBack(checkout, force);
  else {
    if (!checkout.holds('rev-parse', '@{upstream}'))
      throw new Error('The branch follows no remote one. Set one with `git branch --set-upstream-to`.');
    checkout.git('fetch');
    const [ahead, behind] = checkout
      .git('rev-list', '--count', '--left-right', 'HEAD...@{upstream}')
      .split(/\s+/)
      .map(Number);
    if (check || (behind === 0 && !force)) {
      say(
        behind === 0 ? 'The checkout is up to date.' : `${behind} new commits are available. Run \`da-mcp upgrade\`.`,
      );
      return false;
    }
    if (ahead > 0 && behind > 0)
      throw new Error(
        'The branch has commits of its own, so it cannot be fast-forwarded. Rebase or merge it yourself.',
      );
    checkout.setEditsAside(force);
    checkout.rebuildAfter(['merge', '--ff-only', '--no-overwrite-ignore', '@{upstream}']);
  }
  say(`The checkout is now at ${checkout.git('rev-parse', '--short', 'HEAD')}, and built.`);
  return true;
}
