import { hasCode } from '@shirabe/contracts';
import { isEqual, sortBy, sumBy, uniqBy } from 'es-toolkit';
import type { Reach } from '../feedback/sources.ts';
import type { Budget, Learned, Learner, Paired } from '../learning/learner.ts';
import { audiencesOf, loadCases, type Audience, type Owned } from './audiences.ts';
import { lot } from './examples.ts';
import { FEWEST_CALLS, FEWEST_CASES, searchPrompts } from './search.ts';
import { tryCase, type Bench } from './trial.ts';

/** An audience gets at least this many calls, though later ones then get none: a few calls each would teach nothing. */
const USEFUL_CALLS = 40;

function isFor({ signature, subject }: Omit<Audience, 'cases'>, one: Learned): boolean {
  return 'signature' in one.change && one.change.signature === signature && one.subject === subject;
}

/** As a run would have them: a subject's own changes take the place of the shared ones. */
function inForce(changes: Learned[], { signature, subject }: Omit<Audience, 'cases'>): Learned[] {
  const own = changes.filter((one) => isFor({ signature, subject }, one));
  return own.length > 0 ? own : changes.filter((one) => isFor({ signature }, one));
}

/** A held-out case, with the prompt that the candidate gave it. */
type Tested = Paired & Omit<Audience, 'cases'>;

/**
 * The gate judges all the prompts together. So that none goes live on another's gain, each stays as it was unless
 * its own cases gained too.
 */
export function keepingGains(live: Learned[], candidate: Learned[], tested: Tested[]): Learned[] {
  const hasGained = (one: Learned) =>
    sumBy(
      tested.filter((pair) => isFor(pair, one)),
      (pair) => pair.candidate - pair.live,
    ) > 0;
  return [...live.filter((one) => !hasGained(one)), ...candidate.filter(hasGained)];
}

/** Each held-out case whose prompt differs, under both, for as long as the calls last. */
async function compare(
  bench: Bench,
  budget: Budget,
  cases: Owned[],
  live: Learned[],
  candidate: Learned[],
): Promise<Tested[]> {
  const contests = cases.flatMap((one) =>
    // A caller with a prompt of their own still stands for the others, who get the shared one.
    [one.subject, undefined]
      .map((subject) => ({ signature: one.signature.name, subject }))
      .map((audience) => ({ one, before: inForce(live, audience), after: inForce(candidate, audience) }))
      .filter(({ before, after }) => !isEqual(before, after))
      .slice(0, 1),
  );
  const byLot = sortBy(contests, [({ one }) => lot(0, one.run_id)]);
  const distinct = uniqBy(byLot, ({ one }) => `${one.group} ${one.signature.name}`);
  const paired: Tested[] = [];
  try {
    for (const { one, before, after } of distinct) {
      if (budget.left() < 2) break;
      const [was, is] = [await tryCase(bench, one, before), await tryCase(bench, one, after)];
      const prompt = { signature: one.signature.name, subject: after[0]?.subject };
      paired.push({ ...prompt, group: one.group, live: was.score, candidate: is.score });
    }
  } catch (error) {
    if (!hasCode(error, 'budget_exceeded')) throw error;
  }
  return paired;
}

/** Tunes the instructions and examples of every signature that rated runs have called. */
export function promptLearner(reach: Reach): Learner {
  return {
    name: 'prompts',
    measure: 'agreement with rated outputs',
    async propose({ feedback, heldOut, live, budget, signal }) {
      if (!budget.chat) return undefined;
      const bench = { chat: budget.chat, signal };
      const all = audiencesOf(await loadCases(reach, feedback, signal), FEWEST_CASES);
      // Those that serve everyone go first, then those that have the most to learn from.
      const audiences = sortBy(all, [
        ({ subject }) => Number(subject !== undefined),
        ({ cases }) => -cases.length,
      ]);
      const forGate = Math.min(2 * heldOut, Math.ceil(budget.left() / 2));
      let changes = live;
      for (const [at, audience] of audiences.entries()) {
        const spare = budget.left() - forGate;
        if (spare < FEWEST_CALLS) break;
        const floor =
          budget.left() - Math.min(spare, Math.max(USEFUL_CALLS, spare / (audiences.length - at)));
        const found = await searchPrompts(
          bench,
          audience.cases,
          inForce(changes, audience),
          () => budget.left() - floor,
        );
        if (!found) continue;
        const { subject } = audience;
        changes = [
          ...changes.filter((one) => !isFor(audience, one)),
          ...found.map((one) => ({ ...one, subject })),
        ];
      }
      if (changes === live) return undefined;
      let tested: Tested[] = [];
      return {
        changes,
        async score(held) {
          tested = await compare(bench, budget, await loadCases(reach, held, signal), live, changes);
          return tested;
        },
        complete: () => Promise.resolve(keepingGains(live, changes, tested)),
      };
    },
  };
}
