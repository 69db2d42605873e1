import { ShirabeError, type Feedback, type NewFeedback, type Run, type Source } from '@shirabe/contracts';
import { batches, inTurn, type Database, type Tables } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import { scoreRun } from '@shirabe/telemetry';
import { uniqBy } from 'es-toolkit';
import type { Recorded } from '../prompts/cases.ts';
import { withSoundness } from '../prompts/soundness.ts';
import { present } from './list.ts';
import { locate, withdrawnAmong, type FeedbackSource, type Reach } from './sources.ts';

function withdrawn(): ShirabeError {
  return new ShirabeError(
    'conflict',
    'A document behind this run was deleted, or is no longer yours to read. Ask again, and rate the new run.',
  );
}

function refuseUnratable({ status, degraded }: Run): void {
  if (status === 'running' || status === 'interrupted')
    throw new ShirabeError('conflict', `The run is ${status}. Rate it once it has ended.`);
  if (degraded.some(({ code }) => code === 'withdrawn')) throw withdrawn();
}

async function sourcesOf(
  reach: Reach,
  { run_id, citations }: Run,
  read: Source[],
  named: NewFeedback['documents'] = [],
  call: Call,
): Promise<FeedbackSource[]> {
  const cited = citations.filter(({ kind }) => kind === 'document');
  const all = await Promise.all([
    ...named.map(async (name) => ({ ...(await locate(reach, name, call)), relation: 'named' as const })),
    ...cited.map(async (citation) => ({
      ...(await locate(reach, citation, call)),
      version: citation.version,
      relation: 'cited' as const,
    })),
  ]);
  const unnamed = read.map((source) => ({
    ...source,
    collection: '',
    document_id: '',
    relation: 'read' as const,
  }));
  return uniqBy([...all, ...unnamed], (one) => `${one.relation} ${one.document_key} ${one.version}`).map(
    (source) => ({ ...source, run_id }),
  );
}

async function replace(
  trx: Database,
  row: Tables['feedback'],
  sources: FeedbackSource[],
  calls: Recorded[],
): Promise<void> {
  await trx.deleteFrom('feedback').where('run_id', '=', row.run_id).execute();
  await trx.insertInto('feedback').values(row).execute();
  for (const batch of batches(sources)) await trx.insertInto('feedback_sources').values(batch).execute();
  const { run_id } = row;
  const rows = calls.map(({ sound, ...call }, position) => ({
    run_id,
    position,
    prediction: JSON.stringify(call),
    sound: Number(sound),
  }));
  if (rows.length > 0) await trx.insertInto('feedback_predictions').values(rows).execute();
}

/** Stores a rating with all that learning from it would need. The router finds a run only for its maker. */
export async function giveFeedback(reach: Reach, given: NewFeedback, call: Call): Promise<Feedback> {
  const { db, router } = reach;
  const { run_id, rating, correction, documents, share = false } = given;
  const { run, standalone, sources: read, predictions } = await router.runBasis({ run_id }, call);
  refuseUnratable(run);
  const sources = await sourcesOf(reach, run, read, documents, call);
  const { subject, role, groups } = call.caller;
  const row: Tables['feedback'] = {
    run_id,
    subject,
    role,
    caller_groups: JSON.stringify(groups),
    rating,
    correction: correction ?? null,
    agent: run.agent,
    status: run.status,
    question: standalone ?? run.question,
    route: JSON.stringify(run.route.collections),
    shared: Number(share),
    created_at: new Date().toISOString(),
  };
  await inTurn(db, run_id, (trx) => replace(trx, row, sources, withSoundness(run, predictions)));

  // The purge may have passed a deletion that came between the first check and the write.
  if ((await withdrawnAmong(reach, sources, call)).size > 0) {
    await db.deleteFrom('feedback').where('run_id', '=', run_id).execute();
    throw withdrawn();
  }
  scoreRun(run, { user_rating: rating === 'up' ? 1 : 0 }, { answer: correction ?? undefined, documents });
  return present(row, sources);
}
