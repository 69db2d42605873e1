import { hasCode } from '@shirabe/contracts';
import { isEqual, sortBy, sumBy, uniq, uniqBy } from 'es-toolkit';
import type { Learned } from '../learning/learner.ts';
import type { Case } from './cases.ts';
import { asExample, drawExamples, fillUp, lot } from './examples.ts';
import { reflect } from './reflection.ts';
import { tryCase, type Bench, type Tried } from './trial.ts';

/** Distinct questions. */
export const FEWEST_CASES = 6;
const MOST_CHECKS = 40;
/** After the live prompt, in this order, for as long as the calls last. */
const MOVES = ['examples', 'examples', 'instructions', 'examples', 'instructions', 'examples'] as const;
/** The checks are few enough for the live prompt and three others. */
const FEWEST_CANDIDATES = 4;
export const FEWEST_CALLS = FEWEST_CANDIDATES * (FEWEST_CASES / 3) + 1;
/** Below this, an output is a failure to reflect on. */
const FAILS_BELOW = 0.7;

interface Candidate {
  instructions?: Learned;
  examples: Case[];
}

function changesOf({ instructions, examples }: Candidate): Learned[] {
  return [...(instructions ? [instructions] : []), ...examples.map(asExample)];
}

function total(tried: Tried[]): number {
  return sumBy(tried, ({ score }) => score);
}

/** Undefined as soon as the changes can no longer score above `toBeat`. */
async function race(
  bench: Bench,
  checks: Case[],
  changes: Learned[],
  toBeat: number,
): Promise<Tried[] | undefined> {
  const tried: Tried[] = [];
  for (const one of checks) {
    if (total(tried) + checks.length - tried.length <= toBeat) return undefined;
    tried.push(await tryCase(bench, one, changes));
  }
  return total(tried) > toBeat ? tried : undefined;
}

/** The cases that examples are drawn from, and those that candidates are checked on. */
function divide(cases: Case[], calls: number): { pool: Case[]; checks: Case[] } {
  const byLot = sortBy(cases, [({ run_id }) => lot(-1, run_id)]);
  const distinct = uniqBy(byLot, ({ group }) => group);
  const count = Math.min(MOST_CHECKS, distinct.length / 3, (calls - 1) / FEWEST_CANDIDATES);
  const checks = distinct.slice(0, Math.floor(count));
  const checked = new Set(checks.map(({ group }) => group));
  return { pool: byLot.filter(({ group }) => !checked.has(group)), checks };
}

/** `behind` is what the failures were made under. Their outputs may repeat it, so its sources are the rewrite's too. */
async function rewritten(
  bench: Bench,
  best: Candidate,
  { signature }: Case,
  failures: Tried[],
  behind: Learned[],
): Promise<Candidate | undefined> {
  const { change } = best.instructions ?? {};
  const instructions = change?.kind === 'instructions' ? change.to : signature.instructions;
  const reflected = await reflect(bench, { description: signature.description, instructions }, failures);
  if (!reflected) return undefined;
  const sources = [...reflected.shown.map(({ one }) => one.run_id), ...behind.flatMap((one) => one.sources)];
  return {
    ...best,
    instructions: {
      change: {
        kind: 'instructions',
        signature: signature.name,
        from: signature.instructions,
        to: reflected.instructions,
      },
      sources: uniq(sources),
    },
  };
}

/**
 * Looks for a better prompt than `live` for one signature's cases, starting no trial that `calls` has no room
 * for. It only chooses: whether the choice is a gain is for the gate to say, on other questions.
 */
export async function searchPrompts(
  bench: Bench,
  cases: Case[],
  live: Learned[],
  calls: () => number,
): Promise<Learned[] | undefined> {
  const { pool, checks } = divide(cases, calls());
  const [first] = cases;
  if (!first || checks.length === 0) return undefined;
  const room = bench.chat.maxInputTokens;
  const seen: Learned[][] = [live];
  let best: Candidate | undefined;
  try {
    let tried = (await race(bench, checks, live, -1)) ?? [];
    let draw = 0;
    for (const move of MOVES) {
      if (total(tried) === checks.length || calls() < checks.length + Number(move === 'instructions')) break;
      const failures = tried.filter(({ score }) => score < FAILS_BELOW);
      const candidate =
        move === 'examples'
          ? { ...best, examples: drawExamples(pool, draw++, room) }
          : await rewritten(bench, best ?? { examples: [] }, first, failures, best ? changesOf(best) : live);
      const changes = candidate ? changesOf(candidate) : [];
      if (changes.length === 0 || seen.some((earlier) => isEqual(earlier, changes))) continue;
      seen.push(changes);
      const better = await race(bench, checks, changes, total(tried));
      if (better) [best, tried] = [candidate, better];
    }
  } catch (error) {
    // A reply that had to be asked for twice can use up the last calls.
    if (!hasCode(error, 'budget_exceeded')) throw error;
  }
  if (!best || best.examples.length === 0) return best && changesOf(best);
  return changesOf({ ...best, examples: fillUp(best.examples, checks, room) });
}
