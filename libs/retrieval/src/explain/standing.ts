import { idsWithin, typedPath, type Filter, type JobFailure, type Standing } from '@shirabe/contracts';
import { collectionAdmits, documentAdmits, type Database } from '@shirabe/database';
import { languageOf } from '@shirabe/language';
import { versionsIn, type Scope } from '../documents/scope.ts';
import { passagesHolding } from './phrase.ts';

/** Like `versionsIn`, with the writes that are pending or shelved too. */
function writesIn(db: Database, { caller, service }: Scope) {
  return db
    .selectFrom('versions')
    .innerJoin('documents', 'documents.key', 'versions.document_key')
    .innerJoin('collections', 'collections.id', 'versions.collection_id')
    .where('versions.state', '!=', 'retired')
    .where('collections.service', '=', service)
    .where(collectionAdmits(caller))
    .where(documentAdmits(caller));
}

/** All that `documentFinder` could choose, and perhaps a few more. */
export function findDocuments(
  db: Database,
  scope: Scope,
  name: string,
): Promise<{ collection: string; document_id: string }[]> {
  // `_` matches any character, which spares an escape that the two databases spell differently. SQLite folds only ASCII.
  const path = typedPath(name)
    .replace(/%|(?![a-z])\p{Cased}/giu, '_')
    .toLowerCase();
  const patterns = [path, `${path}.%`, `%/${path}`, `%/${path}.%`];
  return writesIn(db, scope)
    .select(['collections.name as collection', 'documents.id as document_id'])
    .distinct()
    .where((eb) =>
      eb.or([
        eb('documents.id', 'in', [name, ...idsWithin(name)]),
        ...patterns.map((one) => eb(eb.fn('lower', ['documents.id']), 'like', one)),
      ]),
    )
    .execute();
}

const SAMPLED_PASSAGES = 10;

interface Asked {
  collection: string;
  document_id: string;
  phrase?: string;
  filter?: Filter;
}

export async function standingOf(db: Database, scope: Scope, asked: Asked): Promise<Standing> {
  const { collection, document_id, phrase, filter } = asked;
  const writes = await writesIn(db, scope)
    .select(['versions.id', 'versions.state', 'versions.job_id', 'versions.failure'])
    .where('collections.name', '=', collection)
    .where('documents.id', '=', document_id)
    .execute();
  const current = writes.find(({ state }) => state === 'current');
  const later = writes.find(({ state }) => state !== 'current');
  const unfinished = later
    ? {
        job_id: later.job_id,
        is_pending: later.state === 'pending',
        failure: later.failure === null ? null : (JSON.parse(later.failure) as JobFailure),
      }
    : null;
  if (!current) return { indexed: null, unfinished };

  const filtered = await versionsIn(db, { ...scope, filter })
    .select('versions.id')
    .where('versions.id', '=', current.id)
    .executeTakeFirst();
  const warnings = await db
    .selectFrom('job_warnings')
    .select('detail')
    .where('job_id', '=', current.job_id)
    .where('id', '=', document_id)
    .execute();
  const passage_ids = await passagesHolding(db, current.id, phrase);
  const opening = await db
    .selectFrom('passages')
    .select('text')
    .where('version_id', '=', current.id)
    .orderBy('position')
    .limit(SAMPLED_PASSAGES)
    .execute();
  const indexed = {
    passage_ids,
    language: languageOf(opening.map(({ text }) => text).join('\n')),
    passes_filter: filtered !== undefined,
    warnings: warnings.map(({ detail }) => detail),
  };
  return { indexed, unfinished };
}
