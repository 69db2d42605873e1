import type { Metadata } from '@shirabe/contracts';
import { batches, type Database } from '@shirabe/database';

/** Replaces who may read each of the documents. */
export async function setGroups(
  trx: Database,
  changes: readonly { key: number; groups: string[] }[],
): Promise<void> {
  for (const batch of batches(changes)) {
    await trx
      .deleteFrom('document_groups')
      .where(
        'document_key',
        'in',
        batch.map(({ key }) => key),
      )
      .execute();
  }
  const rows = changes.flatMap(({ key, groups }) =>
    [...new Set(groups)].map((name) => ({ document_key: key, name })),
  );
  for (const batch of batches(rows)) await trx.insertInto('document_groups').values(batch).execute();
}

/** Stores a version's metadata, and each scalar in it as a row that filters can match. A list matches by any item. */
export async function setMetadata(trx: Database, version_id: number, metadata: Metadata): Promise<void> {
  await trx
    .updateTable('versions')
    .set({ metadata: JSON.stringify(metadata) })
    .where('id', '=', version_id)
    .execute();
  await trx.deleteFrom('version_metadata').where('version_id', '=', version_id).execute();
  const rows = Object.entries(metadata).flatMap(([key, values]) =>
    [values]
      .flat()
      .filter((value) => typeof value !== 'object')
      .map((value) => ({ version_id, key, value: JSON.stringify(value) })),
  );
  for (const batch of batches(rows)) await trx.insertInto('version_metadata').values(batch).execute();
}

/**
 * Keeps the documents' current versions within their present groups, whatever the documents' become. A write that opens
 * a document to more people must not show them the text that it replaces, least of all if the write then fails.
 */
export async function pinGroups(trx: Database, keys: readonly number[]): Promise<void> {
  const unpinned = trx
    .selectFrom('versions')
    .innerJoin('document_groups', 'document_groups.document_key', 'versions.document_key')
    .select(['versions.id', 'document_groups.name'])
    .where('versions.document_key', 'in', keys)
    .where('versions.state', '=', 'current')
    .where((eb) =>
      eb.not(
        eb.exists(
          eb.selectFrom('version_groups').select('version_id').whereRef('version_id', '=', 'versions.id'),
        ),
      ),
    );
  await trx.insertInto('version_groups').columns(['version_id', 'name']).expression(unpinned).execute();
}

export async function unpinGroups(trx: Database, versionIds: readonly number[]): Promise<void> {
  await trx.deleteFrom('version_groups').where('version_id', 'in', versionIds).execute();
}
