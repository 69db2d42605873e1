import { setImmediate, setTimeout } from 'node:timers/promises';
import { hasCode, ShirabeError, withChanges, type Tuning } from '@shirabe/contracts';
import { findCollection, type Database } from '@shirabe/database';
import { PULLED_AMONG } from '@shirabe/language';
import { systemCall } from '@shirabe/messaging';
import type { Reach } from '../feedback/sources.ts';
import type { Allowance } from './budget.ts';
import type { Rehearse } from './guards.ts';
import type { Rated } from './learner.ts';
import { toSearched, type Searched, type Searches, type Variant } from './searches.ts';

// The optimiser's requests to the other services. They go one at a time, and record no runs.

/** While questions are coming in, it rests this many times as long as it has worked. */
const REST = { factor: 4, mostMs: 2000 };
const BUSY_MS = 2000;
const LOADING_MS = 1000;
/** Enough for an answer that is rewritten, and for one that is sent back. */
const CALLS_PER_ANSWER = 5;

export function givingWay(db: Database, signal: AbortSignal): () => Promise<void> {
  let since = Date.now();
  return async () => {
    const asking = await db
      .selectFrom('runs')
      .select('id')
      .where('agent', '=', 'answer')
      .where('created_at', '>', new Date(Date.now() - BUSY_MS).toISOString())
      .limit(1)
      .executeTakeFirst();
    if (asking)
      await setTimeout(Math.min(REST.mostMs, REST.factor * (Date.now() - since)), undefined, { signal });
    else await setImmediate(undefined, { signal });
    since = Date.now();
  };
}

export interface Trials extends Reach {
  signal: AbortSignal;
  giveWay: () => Promise<void>;
  /** The live release. */
  release: string | undefined;
}

export function openSearches({ db, rag, signal, giveWay, release: live }: Trials, tuning: Tuning): Searches {
  async function ask(rated: Rated, collection: string, release?: string, to?: number): Promise<Searched> {
    await giveWay();
    const { caller, question: query } = rated;
    const { service } = await findCollection(db, caller, collection);
    const tried = withChanges(
      tuning,
      to === undefined ? [] : [{ kind: 'vector_weight', collection, from: to, to }],
    );
    const request = { collection, query, release, k: PULLED_AMONG, tuning: tried };
    for (;;) {
      const found = await rag(service).search(
        { ...request, with_embedding: true },
        { ...systemCall(signal), caller },
      );
      if (found.degraded.every(({ code }) => code !== 'loading')) return toSearched(found);
      await setTimeout(LOADING_MS, undefined, { signal });
    }
  }

  const known = new Map<string, Searched>();
  return {
    tuning,
    async search(rated, collection, { wordings, vector_weight }: Variant = {}) {
      const release = wordings ? live : undefined;
      const key = JSON.stringify([rated.run_id, collection, release, vector_weight]);
      const searched =
        known.get(key) ??
        (await ask(rated, collection, release, vector_weight).catch((error: unknown) => {
          // The collection has been deleted, or closed to the asker.
          if (hasCode(error, 'not_found')) return { matches: [], weights: [] };
          throw error;
        }));
      known.set(key, searched);
      return searched;
    },
  };
}

/** With an allowance, the chat model writes the answers. Without, they are quoted, which costs no calls. */
export function rehearsing(
  trials: Trials,
  draft: string,
  deadlineMs: number,
  allowance?: Allowance,
): Rehearse {
  const { router, signal, giveWay } = trials;
  const model_calls = allowance ? CALLS_PER_ANSWER : 0;
  async function under(release: string | undefined, { question, caller, right, wrong }: Rated) {
    await giveWay();
    await allowance?.spend(model_calls);
    const call = { ...systemCall(signal), deadline: Date.now() + deadlineMs };
    const rehearsal = await router.rehearse({ question, as: caller, release, model_calls }, call);
    await allowance?.spend(Math.min(0, rehearsal.model_calls - model_calls));
    // Unchecked answers would pass any guard, and so would abstentions for want of the documents.
    const needed = ['evaluator', ...[...right, ...wrong].map(({ service }) => service)];
    const missing = rehearsal.degraded.find(({ component }) => needed.includes(component));
    if (missing) throw new ShirabeError('unavailable', missing.detail);
    return rehearsal;
  }
  return async (rated) =>
    allowance && allowance.left() < 2 * model_calls
      ? undefined
      : { live: await under(trials.release, rated), candidate: await under(draft, rated) };
}
