import { hasCode, type Comparison } from '@shirabe/contracts';
import { judgeGain } from './gate.ts';
import type { Budget, Learned, Learner, Proposal } from './learner.ts';
import type { Split } from './split.ts';

/** A release's changes, by learner. */
export type Changes = Map<string, Learned[]>;

export interface Entry {
  learner: Learner;
  proposal: Proposal;
}

/** A learner that runs out of calls drops out, and the others carry on. */
function unlessSpent<Result>(work: Promise<Result>): Promise<Result | undefined> {
  return work.catch((error: unknown) => {
    if (hasCode(error, 'budget_exceeded')) return undefined;
    throw error;
  });
}

/** The learners never see the held-out part here. */
export async function gatherProposals(
  learners: Learner[],
  { learning, heldOut }: Split,
  { live, budget, signal }: { live: Changes; budget: Budget; signal: AbortSignal },
): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const learner of learners) {
    const lesson = {
      feedback: learning,
      heldOut: heldOut.length,
      live: live.get(learner.name) ?? [],
      budget,
      signal,
    };
    const proposal = await unlessSpent(learner.propose(lesson));
    if (proposal) entries.push({ learner, proposal });
  }
  return entries;
}

export async function judgeProposals(
  entries: Entry[],
  { heldOut }: Split,
): Promise<{ gains: Comparison[]; winners: Entry[] }> {
  const gains: Comparison[] = [];
  for (const { learner, proposal } of entries) {
    const pairs = await unlessSpent(proposal.score(heldOut));
    gains.push(judgeGain(learner.name, learner.measure, pairs ?? [], entries.length));
  }
  return { gains, winners: entries.filter((_, at) => gains[at]?.passed) };
}

/** The live release, with these learners' changes replaced. */
export function withProposals(live: Changes, entries: Entry[]): Changes {
  return new Map([
    ...live,
    ...entries.map(({ learner, proposal }) => [learner.name, proposal.changes] as const),
  ]);
}

/** The same for a candidate that has passed, which need no longer go without the held-out part. */
export async function completed(live: Changes, winners: Entry[], { heldOut }: Split): Promise<Changes> {
  const changes = withProposals(live, winners);
  for (const { learner, proposal } of winners)
    if (proposal.complete) changes.set(learner.name, await proposal.complete(heldOut));
  return changes;
}
