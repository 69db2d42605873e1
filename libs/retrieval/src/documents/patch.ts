import { randomUUID } from 'node:crypto';
import type { DocumentPatch, Metadata } from '@shirabe/contracts';
import { readFile, storeUpload, type CollectionRow, type Database } from '@shirabe/database';
import { acceptUpload } from '../ingestion/accept.ts';
import { setGroups, setMetadata, unpinGroups } from './attributes.ts';
import { noSuchDocument } from './documents.ts';
import { versionsIn, type Scope } from './scope.ts';

/** Changes a document's fields at once, in the current version and in any write that is queued or shelved. */
export async function patchDocument(
  trx: Database,
  scope: Scope,
  { collection, id, patch }: { collection: CollectionRow; id: string; patch: DocumentPatch },
): Promise<void> {
  const current = await versionsIn(trx, scope)
    .select(['documents.key', 'versions.id', 'versions.title'])
    .where('documents.id', '=', id)
    .executeTakeFirst();
  if (!current) throw noSuchDocument(id);

  const { groups, metadata, ...fields } = patch;
  if (groups) {
    await setGroups(trx, [{ key: current.key, groups }]);
    await unpinGroups(trx, [current.id]);
  }
  if (Object.keys(fields).length === 0 && metadata === undefined) return;

  const versions = await trx
    .updateTable('versions')
    .set({ ...fields, fingerprint: null })
    .where('document_key', '=', current.key)
    .where('state', '!=', 'retired')
    .returningAll()
    .execute();
  if (metadata !== undefined)
    for (const version of versions) await setMetadata(trx, version.id, metadata ?? {});

  // Every passage is indexed under its title, so a new title is also a new write of the same bytes.
  const newest = versions
    .filter(({ state }) => state !== 'shelved')
    .sort((a, b) => a.sequence - b.sequence)
    .at(-1);
  if (!newest || newest.title === current.title) return;
  const { title, url, source, modified_at, file_name, encoding } = newest;
  const uploadId = randomUUID();
  await storeUpload(trx, {
    id: uploadId,
    position: 0,
    bytes: await readFile(trx, newest.file_id),
    fields: {
      ...{
        id,
        title,
        url,
        modified_at,
        file_name,
        source: source ?? undefined,
        encoding: encoding ?? undefined,
      },
      metadata: metadata === undefined ? (JSON.parse(newest.metadata) as Metadata) : metadata,
    },
  });
  await acceptUpload(trx, scope.caller, collection, uploadId);
}
