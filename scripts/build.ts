// Bundles the CLI and every worker into dist/, and the console into dist/console/, from the root of the checkout.
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { basename } from 'node:path';
import { transformFile } from '@swc/core';
import { build, type OutputFile, type Plugin } from 'esbuild';
import { glob } from 'tinyglobby';
import { buildConsole } from './build-console.ts';

/** esbuild cannot emit the decorator metadata that Nest injects by. */
const compileWithSwc: Plugin = {
  name: 'swc',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const { code } = await transformFile(path, { configFile: '.swcrc', sourceMaps: false });
      return { contents: code, loader: 'js' };
    });
  },
};

/** A dev or transitive dependency resolves in the checkout, but is missing from an installed package. */
function externalDependencies(dependencies: Record<string, string>): Plugin {
  return {
    name: 'dependencies',
    setup(bundler) {
      bundler.onResolve({ filter: /^[^./]/ }, ({ path }) => {
        if (path.startsWith('@shirabe/')) return undefined;
        const name = path.split('/', path.startsWith('@') ? 2 : 1).join('/');
        if (isBuiltin(path) || Object.hasOwn(dependencies, name)) return { external: true };
        return { errors: [{ text: `Add "${name}" to "dependencies" in the root package.json.` }] };
      });
    },
  };
}

/** Renames each file into place, the entry last, so that a command starting meanwhile finds a whole bundle. */
async function replaceDist(files: OutputFile[]): Promise<void> {
  const isMain = (file: OutputFile): number => Number(basename(file.path) === 'main.js');
  await mkdir('dist', { recursive: true });
  for (const { path, contents } of files.toSorted((a, b) => isMain(a) - isMain(b))) {
    const draft = `${path}.${process.pid}.tmp`;
    await writeFile(draft, contents);
    await rename(draft, path);
  }
  const current = new Set(files.map(({ path }) => basename(path)));
  for (const path of await glob('dist/*.js')) {
    if (!current.has(basename(path))) await rm(path, { force: true });
  }
}

const manifest = JSON.parse(await readFile('package.json', 'utf8')) as {
  dependencies: Record<string, string>;
};
const workers = await glob('{apps,libs}/**/*.worker.ts', { ignore: '**/node_modules/**' });

const result = await build({
  entryPoints: ['apps/cli/src/main.ts', ...workers].map((path) => `./${path}`),
  // Flat, because code in any chunk finds the workers beside itself and package.json one level up.
  entryNames: '[name]',
  chunkNames: 'chunk-[hash]',
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node22.18',
  // Nest and OpenAPI show class names, which bundling would otherwise renumber.
  keepNames: true,
  write: false,
  logLevel: 'warning',
  plugins: [externalDependencies(manifest.dependencies), compileWithSwc],
}).catch((error: unknown) => {
  // esbuild has already printed its own errors, each with its source line.
  if (error instanceof Error && 'errors' in error) process.exit(1);
  throw error;
});

await buildConsole();
await replaceDist(result.outputFiles);
