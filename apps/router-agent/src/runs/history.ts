import { limits, type Turn } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import type { History } from '../nodes/node.ts';
import type { RagClients } from '../services/library.ts';
import { sourcesOf, toStoredRun, type StoredRun } from './store.ts';
import { withdrawnRuns } from './withdrawal.ts';

const REMEMBERED_RUNS = 5;

export function givenHistory(turns: Turn[]): History {
  const lastQuestion = turns.findLast(({ role }) => role === 'user')?.content;
  return { turns, lastQuestion: lastQuestion?.slice(0, limits.questionCharacters), sources: [] };
}

/** The conversation before a run: the one that came with the request, or else its thread's. */
export async function loadHistory(
  db: Database,
  clients: RagClients,
  run: StoredRun,
  call: Call,
): Promise<History> {
  const given = run.brief.request.history;
  if (given) return givenHistory(given);

  const rows = await db
    .selectFrom('runs')
    .selectAll()
    .where('subject', '=', run.subject)
    .where('thread_id', '=', run.thread_id)
    .where('turn', '<', run.turn)
    .where('status', 'in', ['answered', 'abstained', 'direct'])
    .where('erased_at', 'is', null)
    .orderBy('turn', 'desc')
    .limit(REMEMBERED_RUNS)
    .execute();
  const ids = rows.map(({ id }) => id);
  // Turns that can't be checked are left out, and the question is still answered.
  const withdrawn = await withdrawnRuns(db, clients, ids, call).catch(() => new Set(ids));
  const earlier = rows
    .filter(({ id }) => !withdrawn.has(id))
    .reverse()
    .map(toStoredRun);
  const sources = await sourcesOf(
    db,
    earlier.map(({ id }) => id),
  );
  return {
    turns: earlier.flatMap(({ brief, outcome }): Turn[] => [
      { role: 'user', content: brief.request.question },
      { role: 'assistant', content: outcome.answer },
    ]),
    lastQuestion: earlier.findLast(({ status }) => status !== 'direct')?.outcome.standalone ?? undefined,
    sources: sources.map(({ service, document_key, version }) => ({ service, document_key, version })),
  };
}
