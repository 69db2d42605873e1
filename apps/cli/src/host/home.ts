import { randomBytes } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, ShirabeError, type Settings } from '@shirabe/contracts';
import { tryLock } from '@shirabe/database/lock';

// The data folder: the database, the admin key, and the lock and address of the process that hosts it.

export function databasePath(home: string): string {
  return join(home, 'shirabe.db');
}

export function adminKeyPath(home: string): string {
  return join(home, 'admin.key');
}

export function prepareHome(home: string): void {
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
  } catch (cause) {
    throw new ShirabeError(
      'invalid_settings',
      `The data folder can't be made (${messageOf(cause)}). Set SHIRABE_HOME to a folder that you can write.`,
    );
  }
}

/** Written aside first, so that no reader sees half a file. */
function writeWhole(path: string, text: string, place: (from: string, to: string) => void): void {
  const aside = `${path}.${process.pid}`;
  writeFileSync(aside, `${text}\n`, { mode: 0o600, flush: true });
  try {
    place(aside, path);
  } finally {
    rmSync(aside, { force: true });
  }
}

/** The key from the settings, or else the data folder's, which is made on first use. */
export function adminKey({ adminKey: given, home }: Settings): string {
  if (given) return given;
  const path = adminKeyPath(home);
  try {
    // A link fails if the name is taken, so of two processes that start together, one's key stands.
    if (!existsSync(path)) writeWhole(path, `shirabe_${randomBytes(24).toString('base64url')}`, linkSync);
  } catch (error) {
    if (!existsSync(path)) throw error;
  }
  const key = readFileSync(path, 'utf8').trim();
  if (key === '')
    throw new ShirabeError('invalid_settings', `${path} is empty. Delete it, and a new key is made.`);
  return key;
}

export interface HomeLock {
  announce(url: string): void;
  release(): void;
}

/** Undefined if another process hosts the folder. */
export function lockHome(home: string): HomeLock | undefined {
  prepareHome(home);
  const unlock = tryLock(join(home, 'host.lock'));
  if (!unlock) return undefined;
  const address = join(home, 'host.url');
  rmSync(address, { force: true });
  return {
    announce(url) {
      writeWhole(address, url, renameSync);
    },
    release() {
      rmSync(address, { force: true });
      unlock();
    },
  };
}

/** Where the folder's host listens; undefined while it is still starting. */
export function hostAddress(home: string): string | undefined {
  try {
    return readFileSync(join(home, 'host.url'), 'utf8').trim();
  } catch {
    return undefined;
  }
}
