import { setImmediate } from 'node:timers/promises';
import type { Rating } from '@shirabe/contracts';
import type { Tables } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import { withdrawnAmong, type FeedbackSource, type Reach } from './sources.ts';

const AT_ONCE = 200;

export interface Rated {
  row: Tables['feedback'];
  sources: FeedbackSource[];
}

/** Feedback a page at a time, newest first, without any that rests on what the caller may not read. */
export async function* ratedPages(
  reach: Reach,
  { rating, since = '', subject }: { rating: Rating; since?: string; subject?: string },
  call: Call,
): AsyncIterable<Rated[]> {
  const { db } = reach;
  const all = db
    .selectFrom('feedback')
    .selectAll()
    .where('rating', '=', rating)
    .where('created_at', '>=', since);
  let before = { created_at: '9999', run_id: '' };
  for (;;) {
    const { created_at, run_id } = before;
    const rows = await (subject === undefined ? all : all.where('subject', '=', subject))
      .where((eb) => eb(eb.refTuple('created_at', 'run_id'), '<', eb.tuple(created_at, run_id)))
      .orderBy('created_at', 'desc')
      .orderBy('run_id', 'desc')
      .limit(AT_ONCE)
      .execute();
    const last = rows.at(-1);
    if (!last) return;
    const ids = rows.map((row) => row.run_id);
    const sources = await db.selectFrom('feedback_sources').selectAll().where('run_id', 'in', ids).execute();
    const hidden = await withdrawnAmong(reach, sources, call);
    const byRun = Map.groupBy(sources, (source) => source.run_id);
    yield rows
      .filter((row) => !hidden.has(row.run_id))
      .map((row) => ({ row, sources: byRun.get(row.run_id) ?? [] }));
    before = last;
    await setImmediate(undefined, { signal: call.signal });
  }
}
