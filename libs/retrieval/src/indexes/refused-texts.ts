import { hasCode, messageOf } from '@shirabe/contracts';
import { recordProgress, type Database } from '@shirabe/database';
import pRetry from 'p-retry';
import type { Rag } from '../rag.ts';

// A model may fail on one text every time. An index is searched only once it is whole, so that text would keep its
// whole collection from search by meaning.

type Embed = (texts: string[]) => Promise<Float32Array[]>;

/** Why the model gave no vector for a text. */
export interface Refusal {
  reason: string;
}

const HARMLESS = 'A plain sentence.';
/** About eight seconds: a model that has failed is tried again after two. */
const RECOVERY = { retries: 5, minTimeout: 250 };

/** A text is blamed only if it fails twice on its own, and each time the model then takes another. An outage throws. */
export async function embedOrBlame(
  embed: Embed,
  texts: string[],
  signal: AbortSignal,
): Promise<(Float32Array | Refusal)[]> {
  async function attempt(some: string[], hasFailedAlone = false): Promise<(Float32Array | Refusal)[]> {
    try {
      return await embed(some);
    } catch (error) {
      if (!hasCode(error, 'unavailable') || some.length === 0) throw error;
      await pRetry(() => embed([HARMLESS]), { ...RECOVERY, signal });
      if (some.length === 1) return hasFailedAlone ? [{ reason: messageOf(error) }] : attempt(some, true);
      const half = Math.ceil(some.length / 2);
      return [...(await attempt(some.slice(0, half))), ...(await attempt(some.slice(half)))];
    }
  }
  return attempt(texts);
}

/** Holds a refused passage's place in an index. It is about as far from every question as an unrelated text is. */
export function neutralVector(dimensions: number): Float32Array {
  return new Float32Array(dimensions).fill(dimensions ** -0.5);
}

/** Names the passage's document in the log, and among the warnings of the job that added it. */
export async function reportRefusal(
  trx: Database,
  { log }: Rag,
  passageId: number,
  { reason }: Refusal,
): Promise<void> {
  const { id, collection, job_id } = await trx
    .selectFrom('passages')
    .innerJoin('versions', 'versions.id', 'passages.version_id')
    .innerJoin('documents', 'documents.key', 'versions.document_key')
    .innerJoin('collections', 'collections.id', 'passages.collection_id')
    .leftJoin('jobs', 'jobs.id', 'versions.job_id')
    .select(['documents.id', 'collections.name as collection', 'jobs.id as job_id'])
    .where('passages.id', '=', passageId)
    .executeTakeFirstOrThrow();
  const detail = `One of its passages can be found by keyword only. ${reason} Once the cause is gone, reindex the collection.`;
  log.warn({ collection, document_id: id }, detail);
  if (job_id) await recordProgress(trx, job_id, { warnings: [{ id, code: 'not_embedded', detail }] });
}
