import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder, standIns } from '../desktops/fixtures.ts';
import { runProgram } from '../desktops/windows.ts';

const IDENTITY = {
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.invalid',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.invalid',
};

/** A real clone with the built package in it. Its npm fails to build a tree that has a file named broken. */
function start() {
  const [origin, clone] = [scratchFolder(), scratchFolder()];
  const npm = standIns({ npm: '[ "$2" != build ] || [ ! -e broken ]' });
  const env = { ...IDENTITY, HOME: npm.folder, PATH: `${npm.folder}:${process.env.PATH}` };
  const git = (cwd, ...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' }).trim();
  function commit(cwd, file, text = file) {
    writeFileSync(join(cwd, file), text);
    git(cwd, 'add', '.');
    git(cwd, 'commit', '-m', file);
    return git(cwd, 'rev-parse', 'HEAD');
  }
  git(origin, 'init');
  commit(origin, '.gitignore', 'dist');
  const first = commit(origin, 'package.json', '{"type":"module"}');
  git(clone, 'clone', origin, '.');
  cpSync('dist/package', join(clone, 'dist/package'), { recursive: true });
  const upgrade = (...flags) =>
    runProgram([process.execPath, join(clone, 'dist/package/da-mcp.js'), 'upgrade', ...flags], env);
  return {
    origin,
    clone,
    first,
    commit,
    upgrade,
    npm,
    git: (...args) => git(clone, ...args),
    head: () => git(clone, 'rev-parse', 'HEAD'),
  };
}

const refused = (cause) => ({ status: 1, output: expect.stringMatching(cause) });

test('fast-forwards, installs, builds and type-checks, and can roll back', async () => {
  const { origin, first, commit, upgrade, npm, head } = start();
  expect((await upgrade()).output).toContain('up to date');
  const second = commit(origin, 'feature');
  expect([(await upgrade('--check')).output, head(), npm.calls()]).toEqual([
    expect.stringContaining('1 new'),
    first,
    [],
  ]);
  expect([(await upgrade()).status, head(), npm.calls()]).toEqual([
    0,
    second,
    ['npm ci', 'npm run build', 'npm run typecheck'],
  ]);
  expect([(await upgrade('--rollback')).status, head()]).toEqual([0, first]);
});

test('goes back when the build fails', async () => {
  const { origin, first, commit, upgrade, npm, head } = start();
  commit(origin, 'broken');
  expect([await upgrade(), head(), npm.calls().at(-1)]).toEqual([
    refused(/npm run build` failed.*went back/),
    first,
    'npm run typecheck',
  ]);
});

test('refuses uncommitted changes, and with --force stashes them', async () => {
  const { origin, clone, commit, upgrade, git, head } = start();
  const second = commit(origin, 'feature');
  writeFileSync(join(clone, 'draft'), 'mine');
  expect(await upgrade()).toEqual(refused(/uncommitted changes/));
  expect([(await upgrade('--force')).output, head()]).toEqual([expect.stringContaining('git stash pop'), second]);
  git('stash', 'pop');
  expect(readFileSync(join(clone, 'draft'), 'utf8')).toBe('mine');
});

test('never loses a local commit, and refuses a detached head', async () => {
  const { origin, clone, commit, upgrade, git, head } = start();
  commit(origin, 'feature');
  await upgrade();
  const mine = commit(clone, 'mine');
  commit(origin, 'theirs');
  expect([await upgrade('--force'), await upgrade('--rollback', '--force'), head()]).toEqual([
    refused(/cannot be fast-forwarded/),
    refused(/could lose commits/),
    mine,
  ]);
  git('checkout', '--detach');
  expect(await upgrade('--force')).toEqual(refused(/detached head/));
});

test('installed from npm, it prints the command to run', async () => {
  const { clone, upgrade, npm } = start();
  rmSync(join(clone, '.git'), { recursive: true });
  expect([await upgrade(), npm.calls()]).toEqual([
    { status: 0, output: expect.stringContaining('npm install --global da-mcp@latest') },
    [],
  ]);
});
