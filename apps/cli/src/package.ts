import { fileURLToPath } from 'node:url';
import manifest from '../../../package.json' with { type: 'json' };

export const version: string = manifest.version;

/** The bundle is in dist/, beside examples/. */
export const examplesFolder: string = fileURLToPath(new URL('../examples/', import.meta.url));
