import type { Change, KeywordWeights } from '@shirabe/contracts';
import { changeApplies, type Database, type StoredWording } from '@shirabe/database';
import { languageOf, pullsOn, type Pull, type Wording } from '@shirabe/language';
import { LRUCache } from 'lru-cache';
import { versionsIn } from '../documents/scope.ts';
import { toVector } from '../indexes/vector-store.ts';
import type { Lookup } from '../search/search.ts';

interface Placed extends Wording {
  position: number;
}

const MOST_CHECKED = 100;
const MOST_DOCUMENTS = 10;

/** A release only ever loses rows, and each pull is checked against the database, so what is kept is never too old. */
const kept = new LRUCache<string, Placed[]>({
  maxSize: 50_000,
  sizeCalculation: ({ length }) => length + 1,
  ttl: 600_000,
  ttlAutopurge: true,
});

async function wordingsOf(
  db: Database,
  release: string,
  collectionId: number,
  model?: string,
): Promise<Placed[]> {
  const key = JSON.stringify([release, collectionId, model]);
  const known = kept.get(key);
  if (known) return known;
  const rows = await db
    .selectFrom('release_changes')
    .select(['position', 'change', 'wording', 'vector'])
    .where('kind', '=', 'wording')
    .where('release_id', '=', release)
    .where('collection_id', '=', collectionId)
    .orderBy('position')
    .execute();
  const wordings = rows.map(({ position, change, wording, vector }) => {
    const stored = JSON.parse(wording ?? '') as StoredWording;
    return {
      position,
      document_key: stored.document_key,
      weight: (JSON.parse(change) as Extract<Change, { kind: 'wording' }>).weight,
      keywords: new Map(stored.keywords),
      vector: vector && stored.model === model ? toVector(vector) : undefined,
    };
  });
  kept.set(key, wordings);
  return wordings;
}

/** The documents in scope that a release's wordings lead a query to, each by its strongest that applies to the caller. */
export async function pullsFor(db: Database, lookup: Lookup, weights: KeywordWeights): Promise<Pull[]> {
  const { release, scope, query, embedded } = lookup;
  if (release === undefined) return [];
  const wordings = await wordingsOf(db, release, scope.collectionId, embedded?.index?.made_by);
  const vector = embedded?.languages.includes(languageOf(query)) ? embedded.vector : undefined;
  const asked = { question: query, keywords: new Map(weights), vector, similarity: embedded?.similarity };
  const pulls = pullsOn(asked, wordings).slice(0, MOST_CHECKED);
  if (pulls.length === 0) return [];

  const applying = await db
    .selectFrom('release_changes')
    .select('position')
    .where('release_id', '=', release)
    .where(
      'position',
      'in',
      pulls.map(({ wording }) => wording.position),
    )
    .where(changeApplies(scope.caller))
    .execute();
  const inScope = await versionsIn(db, scope)
    .select('documents.key')
    .where(
      'documents.key',
      'in',
      pulls.map(({ wording }) => wording.document_key),
    )
    .execute();
  const positions = new Set(applying.map(({ position }) => position));
  const unled = new Set(inScope.map(({ key }) => key));
  return pulls
    .filter(({ wording }) => positions.has(wording.position) && unled.delete(wording.document_key))
    .slice(0, MOST_DOCUMENTS);
}
