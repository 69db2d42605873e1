import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

// This runs from the bundle in dist/, one level below the package's root.
const root = new URL('../', import.meta.url);

export const { version } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8')) as {
  version: string;
};

export const examplesFolder: string = fileURLToPath(new URL('examples/', root));

export const consoleFolder: string = fileURLToPath(new URL('dist/console/', root));
