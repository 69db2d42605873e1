import type { Feedback, FeedbackQuery, Page } from '@shirabe/contracts';
import { findCollections, readTimeCursor, timeKey, toPage, type Tables } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import { withdrawnAmong, type FeedbackSource, type Reach } from './sources.ts';

export function present(row: Tables['feedback'], sources: FeedbackSource[]): Feedback {
  const { run_id, subject, rating, shared, agent, status, question, correction, route, created_at } = row;
  const that = (were: FeedbackSource['relation']) =>
    sources
      .filter(({ relation }) => relation === were)
      .map(({ collection, document_id, version }) => ({ collection, document_id, version }));
  const collections = JSON.parse(route) as string[];
  return {
    run_id,
    subject,
    rating,
    share: shared === 1,
    agent,
    status,
    question,
    correction,
    documents: that('named'),
    cited: that('cited'),
    collections,
    created_at,
  };
}

/** Feedback that rests on what the caller may no longer read is left out, so a page may be short. */
export async function listFeedback(
  reach: Reach,
  { cursor, limit, run_id: only }: FeedbackQuery,
  call: Call,
): Promise<Page<Feedback>> {
  const { db } = reach;
  const { caller } = call;
  const before = readTimeCursor(cursor);
  const rows = await db
    .selectFrom('feedback')
    .selectAll()
    .$if(caller.role !== 'admin', (query) => query.where('subject', '=', caller.subject))
    .$if(only !== undefined, (query) => query.where('run_id', '=', only ?? ''))
    .where((eb) => eb(eb.refTuple('created_at', 'run_id'), '<', eb.tuple(before.created_at, before.id)))
    .orderBy('created_at', 'desc')
    .orderBy('run_id', 'desc')
    .limit(limit + 1)
    .execute();
  const page = toPage(rows, limit, ({ created_at, run_id }) => timeKey({ created_at, id: run_id }));
  if (page.items.length === 0) return { items: [], next_cursor: null };

  const ids = page.items.map(({ run_id }) => run_id);
  const sources = await db
    .selectFrom('feedback_sources')
    .selectAll()
    .where('run_id', 'in', ids)
    .orderBy('document_id')
    .execute();
  const hidden = await withdrawnAmong(reach, sources, call);
  const byRun = Map.groupBy(sources, ({ run_id }) => run_id);
  const readable = new Set((await findCollections(db, caller)).map(({ name }) => name));
  const items = page.items
    .filter(({ run_id }) => !hidden.has(run_id))
    .map((row) => present(row, byRun.get(row.run_id) ?? []))
    .map((one) => ({ ...one, collections: one.collections.filter((name) => readable.has(name)) }));
  return { ...page, items };
}
