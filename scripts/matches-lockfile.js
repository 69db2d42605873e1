// Exits 0 when node_modules holds what package-lock.json asks for. It runs before anything is installed.
import { existsSync, readFileSync } from 'node:fs';
import process from 'node:process';

const packagesIn = (lockfile) => JSON.parse(readFileSync(lockfile, 'utf8')).packages;

function matchesLockfile() {
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn('package-lock.json'))
    .filter(([path]) => path.includes('node_modules/'))
    .every(([path, wanted]) =>
      // npm leaves out the optional packages that are for other platforms.
      path in installed
        ? installed[path].version === wanted.version && existsSync(`${path}/package.json`)
        : wanted.optional,
    );
}

process.exitCode = matchesLockfile() ? 0 : 1;
