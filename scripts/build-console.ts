import { createHash } from 'node:crypto';
import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { glob } from 'tinyglobby';

const OUT = resolve('dist/console');
const STAMP = `${OUT}/.sources`;
const SOURCES = [
  'apps/console',
  'libs/contracts/src/limits.ts',
  'libs/documents/src/{screening,kinds,code/languages}.ts',
  'scripts/build-console.ts',
  'package-lock.json',
];

async function fingerprint(): Promise<string> {
  const digest = createHash('sha256');
  for (const path of (await glob(SOURCES, { ignore: ['**/node_modules/**', '**/*.spec.ts'] })).sort())
    digest.update(`${path}\0`).update(await readFile(path));
  return digest.digest('hex');
}

/** Builds the console into dist/console/, unless what is there came from the same sources. */
export async function buildConsole(): Promise<void> {
  const sources = await fingerprint();
  if (sources === (await readFile(STAMP, 'utf8').catch(() => ''))) return;
  // Vite would otherwise take "test" from Jest, and bundle React's development build.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  await build({
    configFile: false,
    root: 'apps/console',
    // Relative, so that it also works under a proxy's path prefix.
    base: './',
    logLevel: 'warn',
    build: {
      outDir: OUT,
      emptyOutDir: true,
      // The page's policy refuses data: URLs.
      assetsInlineLimit: 0,
      license: { fileName: 'assets/licenses.txt' },
      reportCompressedSize: false,
      chunkSizeWarningLimit: 1000,
      rolldownOptions: {
        // The console takes `limits` from the contracts, and must not get every schema along with it.
        treeshake: {
          moduleSideEffects: (id) => !/libs\/contracts\/|node_modules\/zod\//.test(id) && undefined,
        },
        checks: { moduleLevelDirective: false, bundlerTimings: false },
      },
    },
  });
  for (const path of await glob('assets/*.{js,css}', { cwd: OUT, absolute: true }))
    await writeFile(`${path}.gz`, gzipSync(await readFile(path)));
  // Vite lists the licences of code only.
  await copyFile('node_modules/@fontsource-variable/inter/LICENSE', `${OUT}/assets/inter-license.txt`);
  await writeFile(STAMP, sources);
}
