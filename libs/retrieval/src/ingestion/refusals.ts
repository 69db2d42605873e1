import type { Caller, JobFailure } from '@shirabe/contracts';
import { batches, documentAdmits, isPostgres, type Database, type StoredDocument } from '@shirabe/database';
import { sourceViews } from '../collections/source-access.ts';

/** A row of one of PostgreSQL's indexes holds little more. */
const INDEXED_BYTES = 2600;

function isTooLong(name: string): boolean {
  return Buffer.byteLength(name) > INDEXED_BYTES;
}

/** The documents of an upload that can't be written, and why. The rest go on without them. */
export async function findRefusals(
  trx: Database,
  caller: Caller,
  collectionId: number,
  documents: StoredDocument[],
): Promise<Map<StoredDocument, JobFailure>> {
  const last = new Map(documents.map((document) => [document.fields.id, document]));
  const isReadable = new Map<string, boolean>();
  for (const ids of batches([...last.keys()])) {
    const held = await trx
      .selectFrom('documents')
      .select((eb) => ['id', eb.parens(documentAdmits(caller)).as('admits')])
      .where('collection_id', '=', collectionId)
      .where('id', 'in', ids)
      .execute();
    for (const { id, admits } of held) isReadable.set(id, Boolean(admits));
  }
  const named = new Set(documents.flatMap(({ fields }) => fields.source ?? []));
  const sources = await sourceViews(trx, caller, collectionId, [...named]);

  const refusalOf = (document: StoredDocument): Omit<JobFailure, 'id'> | undefined => {
    const { id, source, metadata } = document.fields;
    // A writer can't overwrite what it may not read.
    if (isReadable.get(id) === false)
      return { code: 'not_found', detail: 'This id is not available. Use another.' };
    if (source !== undefined && sources.get(source) === 'hidden')
      return { code: 'not_found', detail: 'Its source name is not available. Use another.' };
    // A longer id that is there already was one that PostgreSQL could compress.
    if (isPostgres(trx) && [isReadable.has(id) ? '' : id, ...Object.keys(metadata ?? {})].some(isTooLong))
      return {
        code: 'too_large',
        detail: `On PostgreSQL, an id or a metadata key is at most ${INDEXED_BYTES.toLocaleString('en')} bytes. Shorten it.`,
      };
    if (last.get(id) === document) return undefined;
    return {
      code: 'duplicate_id',
      detail: 'A later document in this upload has the same id and was kept. Give each its own id.',
    };
  };
  return new Map(
    documents.flatMap((document) => {
      const refusal = refusalOf(document);
      return refusal ? [[document, { id: document.fields.id, ...refusal }]] : [];
    }),
  );
}
