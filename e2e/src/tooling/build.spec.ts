import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterEach, beforeEach, expect, test } from '@jest/globals';

const run = promisify(execFile);
let root: string;

function build(sources: Record<string, string>) {
  for (const [path, text] of Object.entries({ 'apps/console/index.html': '<p>A page</p>', ...sources })) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  }
  return run(process.execPath, [resolve('scripts/build.ts')], { cwd: root });
}

beforeEach(() => {
  root = fs.mkdtempSync(join(tmpdir(), 'shirabe-build-'));
  for (const path of ['package.json', '.swcrc']) fs.copyFileSync(path, join(root, path));
  fs.symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
});

afterEach(() => fs.rmSync(root, { recursive: true }));

test('the bundle keeps lazy imports lazy, decorator metadata whole and workers beside the entry', async () => {
  await build({
    'dist/chunk-OLD.js': '',
    'libs/a/src/deep/sum.worker.ts': 'console.log(1 as number);',
    'apps/cli/src/main.ts': `console.log('first'); await import('./lazy.ts');`,
    'apps/cli/src/lazy.ts': `
      import 'reflect-metadata';
      class Store {}
      @((target: unknown) => target) class Service { constructor(readonly store: Store) {} }
      console.log(Reflect.getMetadata('design:paramtypes', Service)[0].name);`,
  });
  expect((await run(process.execPath, [join(root, 'dist/main.js')])).stdout).toBe('first\nStore\n');
  expect(fs.readdirSync(join(root, 'dist'))).toContain('sum.worker.js');
  expect(fs.readdirSync(join(root, 'dist'))).not.toContain('chunk-OLD.js');
});

test('a package that an installed Shirabe would lack fails the build', async () => {
  await expect(build({ 'apps/cli/src/main.ts': `await import('prettier/doc');` })).rejects.toMatchObject({
    stderr: expect.stringContaining('Add "prettier" to "dependencies"'),
  });
});

test('two workers of one name fail the build', async () => {
  const sources = { 'apps/cli/src/main.ts': '', 'libs/a/x.worker.ts': 'a();', 'libs/b/x.worker.ts': 'b();' };
  await expect(build(sources)).rejects.toMatchObject({ stderr: expect.stringContaining('x.worker.js') });
});
