import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import { findProgram } from '@shirabe/testing';

const run = promisify(execFile);
let scratch: string;
let checkout: string;

function write(path: string, text: string) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text, { mode: 0o755 });
}

function launch(args: string[] = [], env = {}) {
  return run(join(scratch, 'link'), args, { cwd: scratch, env: { ...process.env, ...env } });
}

// The real launcher and npm, around a tiny program whose only dependency is a local folder.
beforeEach(async () => {
  scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'shirabe-launcher-')));
  checkout = join(scratch, 'a checkout');
  for (const path of ['bin', 'scripts', '.swcrc']) fs.cpSync(path, join(checkout, path), { recursive: true });
  const files = {
    'package.json': JSON.stringify({ type: 'module', devDependencies: { tool: 'file:tool' } }),
    'tool/package.json': JSON.stringify({ name: 'tool', version: '1.0.0' }),
    'tool/index.js': '',
    'scripts/build.ts': `import 'tool'; import fs from 'node:fs'; fs.cpSync('apps', 'dist', { recursive: true });`,
    'apps/main.js': 'console.log(JSON.stringify([process.cwd(), process.pid, ...process.argv.slice(2)]));',
    'libs/unused.ts': '',
  };
  for (const [path, text] of Object.entries(files)) write(join(checkout, path), text);
  await run('npm', ['install', '--package-lock-only', '--offline', '--no-audit'], { cwd: checkout });
  fs.symlinkSync('a checkout/bin/shirabe', join(scratch, 'link'));
});

afterEach(() => fs.rmSync(scratch, { recursive: true }));

test("a fresh clone runs in the caller's folder and process, with only the program on stdout", async () => {
  const running = launch(['two words', '*'], { NODE_ENV: 'production' });
  expect(JSON.parse((await running).stdout)).toEqual([scratch, running.child.pid, 'two words', '*']);
  expect((await launch()).stderr).toBe('');
});

test('launchers started together install and build once', async () => {
  const runs = await Promise.all([launch(), launch(), launch()]);
  const said = runs.flatMap(({ stderr }) => stderr.match(/^shirabe: .*/gm) ?? []);
  expect(said.sort()).toEqual(['shirabe: building', 'shirabe: installing dependencies']);
});

test('an edited or deleted source is built again, and a failed build never runs the old one', async () => {
  await launch();
  write(join(checkout, 'apps/main.js'), 'console.log("edited");');
  expect((await launch()).stdout).toBe('edited\n');
  fs.rmSync(join(checkout, 'libs/unused.ts'));
  expect((await launch()).stderr).toBe('shirabe: building\n');
  write(join(checkout, 'scripts/build.ts'), 'process.exit(1);');
  await expect(launch()).rejects.toMatchObject({ code: 1, stdout: '' });
  await expect(launch()).rejects.toMatchObject({ code: 1, stdout: '' });
});

test("the user's own install is kept, and an unfinished one is done again", async () => {
  await run('npm', ['install', '--offline', '--no-audit', '--include=dev'], { cwd: checkout });
  expect((await launch()).stderr).not.toContain('installing');
  fs.rmSync(join(checkout, 'node_modules/.package-lock.json'));
  expect((await launch()).stderr).toContain('installing dependencies');
});

describe('an installed package, with only an old Node on PATH', () => {
  let env: { PATH: string; XDG_CACHE_HOME: string };

  beforeEach(() => {
    fs.rmSync(join(checkout, 'scripts'), { recursive: true });
    write(join(checkout, 'dist/main.js'), 'console.log("ran");');
    env = { PATH: join(scratch, 'path'), XDG_CACHE_HOME: join(scratch, 'cache') };
    write(join(env.PATH, 'node'), '#!/bin/sh\necho v22.17.1');
    for (const command of ['dirname', 'readlink', 'mkdir', 'rm', 'ln', 'flock', 'perl']) {
      const path = findProgram(command);
      if (path) fs.symlinkSync(path, join(env.PATH, command));
    }
  });

  test('says what to install', async () => {
    await expect(launch([], env)).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/22\.18 or later is needed, and PATH has v22\.17\.1.*micromamba/s),
    });
  });

  test('fetches Node once, from conda-forge alone', async () => {
    const conda = `#!/bin/sh\necho "$*"; mkdir -p "$5/bin"; ln -s '${process.execPath}' "$5/bin/node"`;
    write(join(env.PATH, 'conda'), conda);
    expect(await launch([], env)).toEqual({
      stdout: 'ran\n',
      stderr: expect.stringContaining('--override-channels --channel conda-forge nodejs=24'),
    });
    expect(await launch([], env)).toEqual({ stdout: 'ran\n', stderr: '' });
  });
});
