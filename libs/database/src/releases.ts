import {
  DEFAULTS,
  type Caller,
  type Change,
  type KeywordWeights,
  type ReleaseChange,
} from '@shirabe/contracts';
import { expressionBuilder, type Expression, type SqlBool } from 'kysely';
import { collectionAdmits } from './catalogue.ts';
import { documentAdmits } from './groups.ts';
import type { Database, Tables } from './tables.ts';

// Like the catalogue, releases are read here by any service, so that all follow an activation with no message to miss.

/** What a RAG service matches a wording by, besides its vector. */
export interface StoredWording {
  document_key: number;
  keywords: KeywordWeights;
  /** The one that made the vector. */
  model: string | null;
}

/** The live release's id, or undefined for the defaults. */
export async function liveRelease(db: Database): Promise<string | undefined> {
  const last = await db
    .selectFrom('activations')
    .select('release_id')
    .orderBy('sequence', 'desc')
    .limit(1)
    .executeTakeFirst();
  return last?.release_id === DEFAULTS ? undefined : last?.release_id;
}

/** True of a row of `release_changes` whose feedback is all still there, and rests only on what the caller may read. */
export function changeApplies(caller: Caller): Expression<SqlBool> {
  const eb = expressionBuilder<Tables, 'release_changes'>();
  const barred = eb
    .selectFrom('release_sources')
    .leftJoin('feedback_sources', 'feedback_sources.run_id', 'release_sources.run_id')
    .select('release_sources.place')
    .whereRef('release_sources.release_id', '=', 'release_changes.release_id')
    .whereRef('release_sources.position', '=', 'release_changes.position')
    .where((source) => {
      const readable = source
        .selectFrom('documents')
        .innerJoin('collections', 'collections.id', 'documents.collection_id')
        .select('documents.key')
        .whereRef('documents.key', '=', 'feedback_sources.document_key')
        .whereRef('documents.erased_version', '<', 'feedback_sources.version')
        .where(collectionAdmits(caller))
        .where(documentAdmits(caller));
      return source('release_sources.run_id', 'is', null).or(
        source('feedback_sources.document_key', 'is not', null).and(source.not(source.exists(readable))),
      );
    });
  return eb.and([
    eb('release_changes.subject', 'is', null).or('release_changes.subject', '=', caller.subject),
    eb.not(eb.exists(barred)),
  ]);
}

type AppliedChange = Pick<ReleaseChange, 'change' | 'subject'>;

/** A release's weights, thresholds and prompts, as far as they apply to a caller. */
export async function changesFor(db: Database, release: string, caller: Caller): Promise<AppliedChange[]> {
  const rows = await db
    .selectFrom('release_changes')
    .select(['change', 'subject'])
    .where('kind', 'in', ['vector_weight', 'answer_at', 'instructions', 'example'])
    .where('release_id', '=', release)
    .where(changeApplies(caller))
    .orderBy('position')
    .execute();
  return rows.map(({ change, subject }) => ({ change: JSON.parse(change) as Change, subject }));
}
