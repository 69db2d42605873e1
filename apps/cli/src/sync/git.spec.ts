import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@jest/globals';
import { scratchFolder } from '@shirabe/testing';
import { withClone } from './clone.ts';
import { linkerFor } from './forge.ts';
import { git, GitSilent } from './git.ts';
import { planSync } from './plan.ts';
import { parseRemote } from './remote.ts';
import { scanFolder } from './scan.ts';

const scratch = scratchFolder();
const { signal } = new AbortController();

function repository() {
  const root = join(scratch, randomUUID());
  let day = 0;
  const run = (...args) => {
    const date = `2024-01-${String(day || 1).padStart(2, '0')}T00:00:00Z`;
    const env = { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
    const who = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
    return execFileSync('git', ['-C', root, ...who, ...args], { env, stdio: 'pipe' })
      .toString()
      .trim();
  };
  const commit = (files) => {
    for (const [path, text] of Object.entries<string>(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    day++;
    run('add', '-A');
    run('commit', '-qm', 'Change');
    return run('rev-parse', 'HEAD');
  };
  mkdirSync(root);
  run('init', '-qb', 'main');
  run('remote', 'add', 'origin', 'git@github.com:acme/docs.git');
  return { root, run, commit };
}

const scan = (folder) => scanFolder(folder, 's', { contents: new Map(), signal });
const page = (commit, path) => `https://github.com/acme/docs/blob/${commit}/${path}`;

test.each([
  ['https://user:pass@github.com/acme/docs.git/', 'https://github.com/acme/docs/blob/c/a%20b/%23.md'],
  ['git@github.com-work:acme/docs.git', 'https://github.com/acme/docs/blob/c/a%20b/%23.md'],
  ['ssh://git@gitlab.example:2222/a/b/docs', 'https://gitlab.example/a/b/docs/-/blob/c/a%20b/%23.md'],
  ['https://me@bitbucket.org/acme/docs.git', 'https://bitbucket.org/acme/docs/src/c/a%20b/%23.md'],
  ['http://gitea.example:3000/acme/docs', 'http://gitea.example:3000/acme/docs/src/commit/c/a%20b/%23.md'],
  ['https://git.example/acme/docs.git', undefined],
])('a file of %s is at %s', (address, expected) => {
  const { web, name } = parseRemote(address);
  expect([name, linkerFor(web)?.('c', 'a b/#.md')]).toEqual(['docs', expected]);
});

test('a credential is set apart from its URL, and a URL that would hide one is refused without being repeated', () => {
  const url = 'https://git.example/docs';
  expect(parseRemote('https://me:p%40ss@git.example/docs')).toMatchObject({ url, login: { token: 'p@ss' } });
  const token = 't'.repeat(40);
  expect(parseRemote(`https://${token}@git.example/docs`)).toMatchObject({ url, login: { token } });
  for (const address of [
    'https://me:12/hunter2@git.example/docs',
    `${url}?token=hunter2`,
    'https://me:hunter2#@x/y',
  ])
    expect(() => parseRemote(address)).toThrow(/^(?!.*hunter2).*SHIRABE_GIT_TOKEN/);
});

test("each file is dated by and pinned to the commit that made it, a merge's own changes included", async () => {
  const { root, run, commit } = repository();
  const lines = (first, last) => `${first}\n\n\n\n\n\n${last}\n`;
  const first = commit({
    'docs/old 資料.md': 'Old.',
    'docs/both.md': lines('a', 'b'),
    'docs/edited.md': 'A.',
  });
  run('switch', '-qc', 'side');
  const side = commit({ 'docs/side.md': 'Side.', 'docs/both.md': lines('A', 'b') });
  run('switch', '-q', 'main');
  commit({ 'docs/both.md': lines('a', 'B') });
  run('merge', '-q', '--no-edit', 'side');
  const merge = run('rev-parse', 'HEAD');
  commit({ 'elsewhere.md': 'Later.' });
  writeFileSync(join(root, 'docs/edited.md'), 'Not committed.');

  const { files, warnings } = await scan(join(root, 'docs'));
  expect(warnings).toEqual([]);
  expect(files.map(({ id, url, modifiedAt }) => [id, url, modifiedAt.slice(0, 10)])).toEqual([
    ['s/both.md', page(merge, 'docs/both.md'), '2024-01-03'],
    ['s/edited.md', undefined, expect.not.stringMatching(/^2024-01/)],
    ['s/old 資料.md', page(first, 'docs/old%20%E8%B3%87%E6%96%99.md'), '2024-01-01'],
    ['s/side.md', page(side, 'docs/side.md'), '2024-01-02'],
  ]);
});

test('in a shallow checkout, a new commit leaves the untouched files unchanged', async () => {
  const { root, run, commit } = repository();
  const shallowScan = () => {
    const copy = join(scratch, randomUUID());
    run('clone', '-q', '--depth=1', pathToFileURL(root).href, copy);
    run('-C', copy, 'remote', 'set-url', 'origin', 'https://github.com/acme/docs');
    return scan(copy);
  };
  commit({ 'a.md': 'A.', 'b.md': 'B.' });
  const held = (await shallowScan()).files.map(({ id, digest, url, modifiedAt }) => ({
    ...{ id, digest, url, modified_at: modifiedAt, state: 'current' as const },
    ...{ encoding: null, groups: [], job_id: '', failure: null },
  }));
  commit({ 'b.md': 'Changed.' });
  expect(planSync(await shallowScan(), held, { encoding: null })).toMatchObject({
    same: [{ id: 's/a.md' }],
    updated: [{ id: 's/b.md' }],
    redated: [],
  });
});

test('a submodule or an LFS file that was not fetched is named, and its documents are kept', async () => {
  const { root, run, commit } = repository();
  const head = commit({
    'manual.pdf': `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 9\n`,
  });
  run('update-index', '--add', '--cacheinfo', `160000,${head},lib`);
  run('commit', '-qm', 'Add a submodule');
  const scanned = await scan(root);
  expect(scanned.left_out).toEqual([
    { path: 'lib', reason: 'submodule' },
    { path: 'manual.pdf', reason: 'lfs' },
  ]);
  const held = ['s/manual.pdf', 's/lib/a.md', 's/library.md'].map((id) => ({ id }) as never);
  expect(planSync(scanned, held, { encoding: null }).deleted).toEqual(['s/library.md']);
});

test('the cached clone follows a branch through rewritten history, and mends itself after a kill', async () => {
  const { root, run, commit } = repository();
  run('config', 'uploadpack.allowFilter', 'true');
  const options = { cache: join(scratch, 'cache'), branch: 'next', login: {}, signal };
  const read = (then?) =>
    withClone(parseRemote(pathToFileURL(root).href), options, async (folder) => {
      then?.(folder);
      const names = readdirSync(folder).filter((name) => name !== '.git');
      return names.map((name) => readFileSync(join(folder, name), 'utf8'));
    });
  commit({ 'a.md': 'A.' });
  run('switch', '-qc', 'next');
  commit({ 'b.md': 'B.' });
  expect(await read()).toEqual(['A.', 'B.']);

  run('reset', '-q', '--hard', 'main');
  commit({ 'c.md': 'C.' });
  expect(await read((folder) => writeFileSync(join(folder, '.git/index.lock'), ''))).toEqual(['A.', 'C.']);
  commit({ 'a.md': 'Again.' });
  expect(await read()).toEqual(['Again.', 'C.']);
});

test('a remote that never answers is given up on', async () => {
  const env = { GIT_SSH_COMMAND: 'sleep 600 #', GIT_SSH_VARIANT: 'ssh' };
  await expect(
    git(scratch, ['ls-remote', 'ssh://127.0.0.1/docs'], { env, signal, silenceMs: 200 }),
  ).rejects.toThrow(GitSilent);
});
