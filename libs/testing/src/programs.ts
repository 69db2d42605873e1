import { accessSync, constants, existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import type * as jest from '@jest/globals';

// Jest's injected globals, because importing '@jest/globals' throws in a benchmark that uses this library.
declare const describe: typeof jest.describe;
declare const test: typeof jest.test;

export interface Program {
  command: string;
  /** The shell command that installs it. */
  install: string;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Filled by scripts/install-test-servers.sh. */
const TOOLS = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'shirabe/tools/bin');

/** Debian keeps these off a user's PATH. */
function debianFolders(): string[] {
  const postgres = '/usr/lib/postgresql';
  const versions = existsSync(postgres) ? readdirSync(postgres).sort((a, b) => Number(b) - Number(a)) : [];
  return ['/usr/sbin', ...versions.map((version) => join(postgres, version, 'bin'))];
}

/** Looks in the tools folder, whose versions are pinned, then on PATH, then where Debian puts servers. */
export function findProgram(command: string): string | undefined {
  const folders = [TOOLS, ...(process.env.PATH?.split(delimiter) ?? []), ...debianFolders()];
  return folders.map((folder) => resolve(folder, command)).find(isExecutable);
}

export function requireProgram(program: Program): string {
  const path = findProgram(program.command);
  if (!path) throw new Error(missingProgram(program));
  return path;
}

export function missingProgram({ command, install }: Program): string {
  return `${command} is not installed. Install it with: ${install}`;
}

/** A suite that needs an outside program. Without it the suite is skipped, or fails if TEST_REQUIRE_PROGRAMS=1. */
export function describeWith(program: Program, name: string, body: () => void): void {
  if (findProgram(program.command)) {
    describe(name, body);
  } else if (process.env.TEST_REQUIRE_PROGRAMS === '1') {
    test(name, () => {
      throw new Error(missingProgram(program));
    });
  } else {
    // scripts/skipped-reporter.js repeats every title that starts this way at the end of the run.
    describe.skip(`SKIPPED "${name}": ${missingProgram(program)}`, body);
  }
}
