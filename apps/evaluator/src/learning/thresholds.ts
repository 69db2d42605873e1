import { maxBy, range } from 'es-toolkit';
import { replacing, type Setting } from './collection-settings.ts';
import { intervalOf } from './gate.ts';
import type { Learner, Paired, Rated } from './learner.ts';
import type { Searches, Variant } from './searches.ts';

const THRESHOLDS = range(2, 20).map((step) => step / 20);
/** As many as the answer graph judges. */
const JUDGED = 3;
/** Of each kind of question. With only one kind, always or never answering would look perfect. */
const FEWEST = 5;
/** Evidence that tells the two kinds apart no better than this is not what the ratings are about. */
const LEAST_ACCURACY = 0.65;

/** Whether a rating says that the question should have been answered. Undefined if it doesn't say. */
export function wantsAnswer({ agent, right, rating, status, correction }: Rated): boolean | undefined {
  if (agent !== 'answer') return undefined;
  if (right.length > 0) return true;
  if (status === 'abstained') return rating === 'down';
  // A correction may well be the answer that the documents give.
  return status === 'answered' && rating === 'down' && !correction ? false : undefined;
}

interface Case {
  group: number;
  evidence: number;
  isWanted: boolean;
}

/** Scores whose mean is the balanced accuracy, so that neither kind of question counts for more by being common. */
function compare(cases: Case[], { from, to }: Setting): Paired[] {
  const wanted = cases.filter(({ isWanted }) => isWanted).length;
  if (wanted === 0 || wanted === cases.length) return [];
  return cases.map(({ group, evidence, isWanted }) => {
    const weight = cases.length / (2 * (isWanted ? wanted : cases.length - wanted));
    const scoreAt = (threshold: number) => weight * Number(evidence >= threshold === isWanted);
    return { group, live: scoreAt(from), candidate: scoreAt(to) };
  });
}

function byCollection(feedback: Rated[]): Map<string | undefined, Rated[]> {
  return Map.groupBy(
    feedback.filter((rated) => wantsAnswer(rated) !== undefined),
    ({ right, route }) => right[0]?.collection ?? route[0],
  );
}

/** Learns how much evidence each collection needs for an answer. */
export function thresholdLearner(searches: Searches): Learner {
  async function casesOf(feedback: Rated[], collection: string, variant: Variant): Promise<Case[]> {
    const cases: Case[] = [];
    for (const rated of feedback) {
      const { matches } = await searches.search(rated, collection, variant);
      const evidence = Math.max(0, ...matches.slice(0, JUDGED).map((match) => match.evidence));
      cases.push({ group: rated.group, evidence, isWanted: wantsAnswer(rated) === true });
    }
    return cases;
  }

  async function fit(collection: string, feedback: Rated[]): Promise<Setting | undefined> {
    const wanted = feedback.filter(wantsAnswer).length;
    if (Math.min(wanted, feedback.length - wanted) < FEWEST) return undefined;
    const cases = await casesOf(feedback, collection, {});
    const { collections, evidence } = searches.tuning;
    const from = collections[collection]?.answer_at ?? evidence.answer_at;
    // Of thresholds that do equally well, the one in the middle leaves most room on both sides.
    const tried = THRESHOLDS.map((to): Setting => ({ kind: 'answer_at', collection, from, to }))
      .map((setting) => ({ setting, ...intervalOf(compare(cases, setting)) }))
      .filter(({ low, candidate }) => low > 0 && candidate >= LEAST_ACCURACY);
    const best = maxBy(tried, ({ candidate }) => candidate);
    const equals = tried.filter(({ candidate }) => candidate === best?.candidate);
    return equals[Math.floor(equals.length / 2)]?.setting;
  }

  return {
    name: 'thresholds',
    measure: 'the balanced accuracy of abstaining',
    async propose({ feedback, live }) {
      const settings: Setting[] = [];
      for (const [collection, own] of byCollection(feedback)) {
        const setting = collection === undefined ? undefined : await fit(collection, own);
        if (setting) settings.push(setting);
      }
      if (settings.length === 0) return undefined;
      return {
        changes: replacing(live, settings),
        async score(heldOut) {
          const held = byCollection(heldOut);
          const pairs: Paired[] = [];
          for (const setting of settings) {
            const { collection } = setting;
            pairs.push(
              ...compare(await casesOf(held.get(collection) ?? [], collection, { wordings: true }), setting),
            );
          }
          return pairs;
        },
      };
    },
  };
}
