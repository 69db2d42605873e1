import type { GapsQuery, StaleAnswer } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { ratedPages } from '../feedback/rated.ts';
import { presentVersions, type FeedbackSource, type Reach } from '../feedback/sources.ts';
import { clipped, MOST_QUESTIONS } from './misses.ts';
import { wordingOf } from './topics.ts';

/** At least `count`, if there are so many. Only a question's newest good rating counts, so a fresh one clears it. */
export async function staleAnswers(
  reach: Reach,
  { collection: only }: Pick<GapsQuery, 'collection'>,
  count: number,
  call: Call,
): Promise<StaleAnswer[]> {
  const subject = call.caller.role === 'admin' ? undefined : call.caller.subject;
  const stale: StaleAnswer[] = [];
  const seen = new Set<string>();
  let read = 0;
  for await (const page of ratedPages(reach, { rating: 'up', subject }, call)) {
    const isCited = ({ relation, collection }: FeedbackSource): boolean =>
      relation === 'cited' && collection === (only ?? collection);
    const versions = await presentVersions(
      reach,
      page.flatMap(({ sources }) => sources).filter(isCited),
      call,
    );
    for (const { row, sources } of page) {
      const cited = sources.filter(isCited);
      const question = clipped(row.question);
      const wording = wordingOf(question);
      if (cited.length === 0 || seen.has(wording)) continue;
      seen.add(wording);
      const documents = cited
        .map(({ collection, document_id, document_key, version }) => ({
          collection,
          document_id,
          cited_version: version,
          version: versions.get(document_key) ?? version,
        }))
        .filter(({ cited_version, version }) => version > cited_version);
      if (documents.length > 0)
        stale.push({ run_id: row.run_id, question, rated_at: row.created_at, documents });
    }
    read += page.length;
    if (stale.length >= count || read >= MOST_QUESTIONS) break;
  }
  return stale;
}
