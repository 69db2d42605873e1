import { maxBy } from 'es-toolkit';
import { replacing, type Setting } from './collection-settings.ts';
import { intervalOf } from './gate.ts';
import type { Learner, Paired, Rated } from './learner.ts';
import { answeredIn, NDCG, ndcgOf, type Searches, type Variant } from './searches.ts';

const WEIGHTS = [0.1, 0.35, 0.6, 0.85];
/** Each weight costs a search of every question, so only a collection's newest are tried. */
const QUESTIONS = { fewest: 15, most: 100 };

/** Learns how much each collection's ranking should go by vectors rather than by keywords. */
export function fusionLearner(searches: Searches): Learner {
  async function compare(feedback: Rated[], { collection, to }: Setting, under: Variant): Promise<Paired[]> {
    const pairs: Paired[] = [];
    for (const rated of feedback) {
      const scoreOf = async (variant: Variant) =>
        ndcgOf((await searches.search(rated, collection, variant)).matches, rated, collection);
      const live = await scoreOf(under);
      pairs.push({ group: rated.group, live, candidate: await scoreOf({ ...under, vector_weight: to }) });
    }
    return pairs;
  }

  async function fit(collection: string, feedback: Rated[]): Promise<Setting | undefined> {
    const embedded: Rated[] = [];
    for (const rated of feedback.slice(-QUESTIONS.most))
      if ((await searches.search(rated, collection)).embedding) embedded.push(rated);
    if (embedded.length < QUESTIONS.fewest) return undefined;

    const { collections, retrieval } = searches.tuning;
    const from = collections[collection]?.vector_weight ?? retrieval.vector_weight;
    const tried = [];
    for (const to of WEIGHTS.filter((weight) => weight !== from)) {
      const setting: Setting = { kind: 'vector_weight', collection, from, to };
      tried.push({ setting, ...intervalOf(await compare(embedded, setting, {})) });
    }
    // A proposal that rests on noise would only widen the other learners' intervals.
    return maxBy(
      tried.filter(({ low }) => low > 0),
      ({ candidate }) => candidate,
    )?.setting;
  }

  const byCollection = (feedback: Rated[]) =>
    Map.groupBy(answeredIn(feedback), ({ collection }) => collection);

  return {
    name: 'fusion',
    measure: NDCG,
    async propose({ feedback, live }) {
      const settings: Setting[] = [];
      for (const [collection, own] of byCollection(feedback)) {
        const setting = await fit(
          collection,
          own.map(({ rated }) => rated),
        );
        if (setting) settings.push(setting);
      }
      if (settings.length === 0) return undefined;
      return {
        changes: replacing(live, settings),
        async score(heldOut) {
          const held = byCollection(heldOut);
          const pairs: Paired[] = [];
          for (const setting of settings) {
            const own = (held.get(setting.collection) ?? []).map(({ rated }) => rated);
            pairs.push(...(await compare(own, setting, { wordings: true })));
          }
          return pairs;
        },
      };
    },
  };
}
