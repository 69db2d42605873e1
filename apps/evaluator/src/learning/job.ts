import {
  DEFAULTS,
  withChanges,
  type ConfigFile,
  type Evidence,
  type OptimizationOutcome,
} from '@shirabe/contracts';
import { liveRelease, recordProgress, type Database, type LeasedJob } from '@shirabe/database';
import type { ChatModel } from '@shirabe/models';
import type { Reach } from '../feedback/sources.ts';
import { promptLearner } from '../prompts/learner.ts';
import { activateOnPassing } from '../releases/activation.ts';
import { dropDrafts, loadChanges, publishRelease, storeDraft } from '../releases/store.ts';
import { openAllowance } from './budget.ts';
import { completed, gatherProposals, judgeProposals, withProposals, type Changes } from './contest.ts';
import { loadFeedback, markUsed } from './feedback.ts';
import { verdictOn } from './gate.ts';
import { checkGuards } from './guards.ts';
import { retrievalLearners } from './learners.ts';
import { splitFeedback } from './split.ts';
import { givingWay, openSearches, rehearsing } from './trials.ts';

export interface Optimiser extends Reach {
  settings: ConfigFile;
  chat: ChatModel | undefined;
}

/** Splitting, learning, testing the gains, and testing the guards. */
export const STEPS = 4;

const NOTHING_LEARNED =
  'The feedback suggests no change. Ratings teach most when they name the documents that do answer.';
const CUT_SHORT =
  'Nothing was learned, but an interrupted attempt had used some of the chat calls. Optimise again: the ratings still count as new.';

async function conclude(
  trx: Database,
  job_id: string,
  ending: { outcome: OptimizationOutcome; detail: string; release_id?: string },
): Promise<void> {
  const { outcome, detail } = ending;
  await trx.updateTable('optimizations').set(ending).where('job_id', '=', job_id).execute();
  await trx.updateTable('jobs').set({ completed: STEPS, error: null }).where('id', '=', job_id).execute();
  // A client that only follows the job should see why it changed nothing.
  if (outcome !== 'passed' && outcome !== 'activated')
    await recordProgress(trx, job_id, { warnings: [{ id: '', code: outcome, detail }] });
  await dropDrafts(trx);
}

/**
 * One attempt at an optimisation. The split is seeded by the job, and feedback is marked as used only with the
 * verdict, so an attempt after a crash sits the same test.
 */
export async function optimize(optimiser: Optimiser, job: LeasedJob): Promise<void> {
  const { db, settings, chat } = optimiser;
  const { id, signal } = job;
  const asked = await db
    .selectFrom('optimizations')
    .selectAll()
    .where('job_id', '=', id)
    .executeTakeFirstOrThrow();
  if (asked.outcome !== null) return;
  const reached = (step: number) =>
    job.commit((trx) => trx.updateTable('jobs').set({ completed: step }).where('id', '=', id).execute());

  const feedback = await loadFeedback(db);
  const split = splitFeedback(feedback, id, settings.learning.caller_share);
  if (typeof split === 'string')
    return job.commit((trx) => conclude(trx, id, { outcome: 'too_little_feedback', detail: split }));
  await reached(1);

  const release = await liveRelease(db);
  const live = await loadChanges(db, release);
  const trials = { ...optimiser, signal, release, giveWay: givingWay(db, signal) };
  const allowance = openAllowance({
    chat,
    budget: asked.budget,
    spent: asked.model_calls,
    giveWay: trials.giveWay,
    async save(model_calls) {
      await job.commit((trx) =>
        trx.updateTable('optimizations').set({ model_calls }).where('job_id', '=', id).execute(),
      );
    },
  });
  const tuning = withChanges(
    settings.tuning,
    [...live.values()].flat().map(({ change }) => change),
  );
  const learners = [...retrievalLearners(openSearches(trials, tuning)), promptLearner(optimiser)];
  const entries = await gatherProposals(learners, split, { live, budget: allowance.forLearners, signal });
  if (entries.length === 0) {
    const isCutShort = asked.model_calls > 0;
    return job.commit(async (trx) => {
      if (!isCutShort) await markUsed(trx, feedback, 'seen');
      await conclude(trx, id, {
        outcome: 'nothing_learned',
        detail: isCutShort ? CUT_SHORT : NOTHING_LEARNED,
      });
    });
  }
  await reached(2);

  const { gains, winners } = await judgeProposals(entries, split);
  await reached(3);
  const store = (changes: Changes) => storeDraft(job, changes, feedback);
  const candidate = await store(withProposals(live, winners.length > 0 ? winners : entries));
  const needsChat = winners.some(({ proposal }) =>
    proposal.changes.some(({ change }) => 'signature' in change),
  );
  const deadlineMs = settings.answer.deadline_seconds * 1000;
  const rehearse = rehearsing(trials, candidate, deadlineMs, needsChat ? allowance : undefined);
  const guards = winners.length > 0 ? await checkGuards(split.heldOut, rehearse) : [];
  const { passed, verdict } = verdictOn(gains, guards);
  const release_id = passed ? await store(await completed(live, winners, split)) : candidate;
  const evidence: Evidence = {
    compared_with: release ?? DEFAULTS,
    learned_from: split.learning.length,
    held_out: split.heldOut.length,
    capped: split.capped,
    gains,
    guards,
    model_calls: allowance.spent(),
  };

  await job.commit(async (trx) => {
    const number = await publishRelease(trx, release_id, { passed, verdict, evidence });
    await markUsed(trx, feedback, 'seen');
    await markUsed(trx, passed ? [...split.learning, ...split.heldOut] : split.heldOut, 'spent');
    const isLive = passed && (await activateOnPassing(trx, id, release_id, release));
    const outcome = isLive ? 'activated' : passed ? 'passed' : 'rejected';
    const said = {
      activated: 'passed the gate and is live',
      passed: 'passed the gate, and waits for an admin to activate it',
      rejected: 'did not pass the gate, so nothing has changed',
    }[outcome];
    await conclude(trx, id, { outcome, detail: `Release ${number} ${said}. ${verdict}`, release_id });
  });
}
