import { Prediction, type Caller } from '@shirabe/contracts';
import { batches, findCollections } from '@shirabe/database';
import { systemCall } from '@shirabe/messaging';
import { memoize, sortBy } from 'es-toolkit';
import { presentVersions, type Reach } from '../feedback/sources.ts';
import type { Rated } from '../learning/learner.ts';
import { casesOf, ROUTER, type Case } from './cases.ts';

/** The newest ratings are enough to fill any prompt, and each may hold pages of passages. */
const MOST_RATINGS = 2000;
const MOST_LISTED = 12;
const ANYONE: Caller = { subject: 'system', role: 'reader', groups: [] };

/** A case, and whose prompts may be made from it. */
export interface Owned extends Case {
  subject: string;
  /** Its caller offered it to everyone, everyone may read its documents, and it holds no earlier turn. */
  shared: boolean;
}

/** Descriptions are not recorded, since a run doesn't go when they do. The router is shown those of today. */
function routerContext(
  all: { name: string; description: string }[],
  { route, right }: Rated,
): Case['context'] {
  const inPlay = new Set([...route, ...right.map(({ collection }) => collection)]);
  const listed = sortBy(all, [({ name }) => Number(!inPlay.has(name))]).slice(0, MOST_LISTED);
  return {
    collections: sortBy(listed, ['name']).map(
      ({ name, description }) => `${name}: ${description.slice(0, 200)}`,
    ),
  };
}

export async function loadCases(reach: Reach, feedback: Rated[], signal: AbortSignal): Promise<Owned[]> {
  const { db } = reach;
  const collectionsOf = memoize((caller: Caller) => findCollections(db, caller), {
    getCacheKey: (caller) => JSON.stringify(caller),
  });
  const owned: Owned[] = [];
  for (const batch of batches(feedback.slice(-MOST_RATINGS), 100)) {
    const ids = batch.map(({ run_id }) => run_id);
    const rows = await db
      .selectFrom('feedback_predictions')
      .innerJoin('feedback', 'feedback.run_id', 'feedback_predictions.run_id')
      .select(['feedback.run_id', 'shared', 'prediction', 'sound'])
      .where('feedback.run_id', 'in', ids)
      .orderBy('position')
      .execute();
    const sources = await db.selectFrom('feedback_sources').selectAll().where('run_id', 'in', ids).execute();
    const open = await presentVersions(reach, sources, { ...systemCall(signal), caller: ANYONE });
    // A document that is open now may not have been when it had another text.
    const closed = sources.filter(({ document_key, version }) => open.get(document_key) !== version);
    const restricted = new Set(closed.map(({ run_id }) => run_id));
    const byRun = Map.groupBy(rows, ({ run_id }) => run_id);
    for (const rated of batch) {
      const own = byRun.get(rated.run_id) ?? [];
      const isOffered = own[0]?.shared === 1 && !restricted.has(rated.run_id);
      const calls = own.map((row) => ({
        ...Prediction.parse(JSON.parse(row.prediction)),
        sound: row.sound === 1,
      }));
      for (const one of casesOf(rated, calls)) {
        const context =
          one.signature.name === ROUTER ? routerContext(await collectionsOf(rated.caller), rated) : {};
        const shared = isOffered && one.input.conversation === undefined;
        owned.push({ ...one, context, subject: rated.caller.subject, shared });
      }
    }
  }
  return owned;
}

/** The cases for one signature's prompt: everyone's, or one subject's. */
export interface Audience {
  signature: string;
  subject?: string;
  /** Newest first. */
  cases: Owned[];
}

/** A subject has a prompt of its own if it kept enough cases to itself, or if there is no shared one. */
export function audiencesOf(all: Owned[], fewest: number): Audience[] {
  const isEnough = (cases: Owned[]) => new Set(cases.map(({ group }) => group)).size >= fewest;
  return [...Map.groupBy(all.toReversed(), ({ signature }) => signature.name)].flatMap(
    ([signature, cases]) => {
      // What was rated before the operator last changed the agent says nothing of it now.
      const { instructions } = cases[0]?.signature ?? {};
      const current = cases.filter((one) => one.signature.instructions === instructions);
      const shared = current.filter((one) => one.shared);
      const kept = Map.groupBy(
        current.filter((one) => !one.shared),
        ({ subject }) => subject,
      );
      const own = [...kept].flatMap(([subject, mine]) => {
        const theirs = [...mine, ...shared.filter((one) => one.subject === subject)];
        return isEnough(theirs) && (isEnough(mine) || !isEnough(shared))
          ? [{ signature, subject, cases: theirs }]
          : [];
      });
      return [...(isEnough(shared) ? [{ signature, cases: shared }] : []), ...own];
    },
  );
}
