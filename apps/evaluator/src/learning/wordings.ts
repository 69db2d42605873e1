import { pulledScore, pullsOn, type Wording } from '@shirabe/language';
import { uniqBy } from 'es-toolkit';
import type { Learned, Learner, Paired, Rated, RatedDocument } from './learner.ts';
import { answeredIn, NDCG, ndcgOf, type Searched, type Searches } from './searches.ts';

/** The share of the ratings of a question and its near-duplicates that are for a document, of those for or against. */
function agreementOn({ document_key }: RatedDocument, alike: Rated[]): number {
  const votes = (side: 'right' | 'wrong') =>
    alike.filter((rated) => rated[side].some((one) => one.document_key === document_key)).length;
  return votes('right') / (votes('right') + votes('wrong'));
}

async function wordingsFrom(feedback: Rated[], searches: Searches): Promise<Learned[]> {
  const groups = Map.groupBy(feedback, ({ group }) => group);
  const learned: Learned[] = [];
  for (const { rated, collection } of answeredIn(feedback)) {
    const { run_id, question, right, group } = rated;
    const { weights: keywords, embedding } = await searches.search(rated, collection);
    for (const document of right.filter((one) => one.collection === collection)) {
      const { document_id, document_key } = document;
      const weight = agreementOn(document, groups.get(group) ?? []);
      learned.push({
        change: { kind: 'wording', collection, question, document_id, weight },
        sources: [run_id],
        wording: { document_key, keywords, model: embedding?.model ?? null, vector: embedding?.vector },
      });
    }
  }
  return learned;
}

/** Returns what reorders a search as a RAG service would under these wordings. */
export function rankingUnder(
  learned: Learned[],
): (question: string, collection: string, searched: Searched) => { document_key: number }[] {
  const all = learned.flatMap(({ change, wording }) =>
    change.kind === 'wording' && wording
      ? {
          ...wording,
          collection: change.collection,
          weight: change.weight,
          keywords: new Map(wording.keywords),
        }
      : [],
  );
  const byCollection = Map.groupBy(all, ({ collection }) => collection);
  return (question, collection, { matches, weights, embedding }) => {
    const asked = { ...embedding, question, keywords: new Map(weights) };
    const scores = matches.map(({ fused }) => fused);
    const pulls = pullsOn<Wording>(asked, byCollection.get(collection) ?? []);
    const led = uniqBy(pulls, ({ wording }) => wording.document_key).map((pull) => {
      const { document_key } = pull.wording;
      const own = matches.find((match) => match.document_key === document_key);
      return { document_key, fused: pulledScore(pull, own?.fused, scores) };
    });
    return [...led, ...matches].sort((a, b) => b.fused - a.fused);
  };
}

/** Learns that questions worded like a rated one lead to its documents, and so to their collections. */
export function wordingLearner(searches: Searches): Learner {
  return {
    name: 'wordings',
    measure: NDCG,
    async propose({ feedback }) {
      const changes = await wordingsFrom(feedback, searches);
      if (changes.length === 0) return undefined;
      return {
        changes,
        async score(heldOut) {
          const rank = rankingUnder(changes);
          const pairs: Paired[] = [];
          for (const { rated, collection } of answeredIn(heldOut)) {
            const live = await searches.search(rated, collection, { wordings: true });
            const candidate = rank(rated.question, collection, await searches.search(rated, collection));
            pairs.push({
              group: rated.group,
              live: ndcgOf(live.matches, rated, collection),
              candidate: ndcgOf(candidate, rated, collection),
            });
          }
          return pairs;
        },
        complete: async (heldOut) => [...changes, ...(await wordingsFrom(heldOut, searches))],
      };
    },
  };
}
