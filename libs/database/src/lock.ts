import Sqlite from 'better-sqlite3';

/**
 * Takes an exclusive lock on a file, or returns undefined if another process has it. It is SQLite's own lock,
 * which the system releases when the holder dies, so there is never a stale one to clear.
 */
export function tryLock(path: string): (() => void) | undefined {
  const file = new Sqlite(path, { timeout: 0 });
  try {
    file.pragma('journal_mode = MEMORY');
    file.exec('begin immediate');
    return () => file.close();
  } catch (error) {
    file.close();
    if ((error as { code?: string }).code === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}
