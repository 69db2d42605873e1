import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { chmod, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf, ShirabeError } from '@shirabe/contracts';
import { openDatabase, restoreBackup, writeBackup, type Contents } from '@shirabe/database';
import type { CliSettings } from '../settings/settings.ts';
import { databasePath, hostAddress, lockHome, prepareHome } from './home.ts';

/** A file that only its owner can reach, and that goes afterwards. */
async function withDraft<Result>(folder: string, use: (path: string) => Promise<Result>): Promise<Result> {
  const own = await mkdtemp(join(folder, '.shirabe-backup-')).catch((cause: unknown) => {
    throw new ShirabeError(
      'invalid_request',
      `Can't write in ${folder} (${messageOf(cause)}). Choose another folder.`,
    );
  });
  return use(join(own, 'draft')).finally(() => rm(own, { recursive: true, force: true }));
}

export async function backUp(
  { home, databaseUrl }: CliSettings,
  file: string,
  signal: AbortSignal,
): Promise<Contents> {
  const isPiped = file === '-';
  if (isPiped ? process.stdout.isTTY : existsSync(file))
    throw new ShirabeError(
      'already_exists',
      isPiped ? 'Redirect the output to a file.' : `${file} exists. Give a new name.`,
    );
  if (!databaseUrl && !existsSync(databasePath(home)))
    throw new ShirabeError(
      'not_found',
      `${home} holds no database. Set SHIRABE_HOME or SHIRABE_DATABASE_URL.`,
    );
  if (isPiped) prepareHome(home);

  return withDraft(isPiped ? home : dirname(file), async (draft) => {
    const db = openDatabase(
      { databasePath: databasePath(home), databaseUrl },
      { readonly: true, patient: true },
    );
    const contents = await writeBackup(db, draft).finally(() => db.destroy());
    await chmod(draft, 0o600);
    await (isPiped
      ? pipeline(createReadStream(draft), process.stdout, { signal, end: false })
      : rename(draft, file));
    return contents;
  });
}

/** `hasGateway` is false when only the database is known: this machine's settings may not be the services'. */
export async function restoreFrom(
  { home, databaseUrl, url }: CliSettings,
  file: string,
  { replace, signal }: { replace?: boolean; signal: AbortSignal },
): Promise<Contents & { hasGateway: boolean }> {
  const lock = lockHome(home);
  if (!lock && !databaseUrl)
    throw new ShirabeError(
      'conflict',
      `Shirabe (${hostAddress(home) ?? 'still starting'}) is running on ${home}. Stop it first.`,
    );
  try {
    return await withDraft(home, async (draft) => {
      await pipeline(file === '-' ? process.stdin : createReadStream(file), createWriteStream(draft), {
        signal,
      }).catch((cause: unknown) => {
        throw new ShirabeError('invalid_request', `The backup can't be copied: ${messageOf(cause)}`, {
          cause,
        });
      });
      const db = openDatabase({ databasePath: databasePath(home), databaseUrl }, { patient: true });
      const contents = await restoreBackup(draft, db, { replace }).finally(() => db.destroy());
      return { ...contents, hasGateway: !databaseUrl || !lock || url !== undefined };
    });
  } finally {
    lock?.release();
  }
}
