import { setImmediate } from 'node:timers/promises';
import { batches, type Database } from '@shirabe/database';

/** Letters and digits alone, since a phrase is copied from the original, with its own spacing and emphasis. */
function bare(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
}

/** The passages of a version that hold a phrase, alone or with the next. With no phrase, all of them. */
export async function passagesHolding(db: Database, versionId: number, phrase?: string): Promise<number[]> {
  const passages = db.selectFrom('passages').where('version_id', '=', versionId).orderBy('position');
  const ids = (await passages.select('id').execute()).map(({ id }) => id);
  if (phrase === undefined) return ids;

  const wanted = bare(phrase);
  const holding = new Set<number>();
  let before: { id: number; end: string } | undefined;
  for (const batch of batches(ids)) {
    for (const row of await passages
      .select(['id', 'text', 'search_text'])
      .where('id', 'in', batch)
      .execute()) {
      const text = bare(row.text);
      // Only what is indexed has the title and headings.
      if (text.includes(wanted) || bare(row.search_text).includes(wanted)) holding.add(row.id);
      else if (before && (before.end + text).includes(wanted)) holding.add(before.id).add(row.id);
      before = { id: row.id, end: text.slice(Math.max(0, text.length - wanted.length + 1)) };
    }
    // A long document must not hold up other requests.
    await setImmediate();
  }
  return [...holding];
}
