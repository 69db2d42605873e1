import { limits, type Turn } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import { partition } from 'es-toolkit';
import { smallTalk } from '../agents/conversationalist.ts';
import { lastStandalone } from '../agents/follow-ups.ts';
import type { History } from '../nodes/node.ts';
import type { RagClients } from '../services/library.ts';
import { replyOf, turnsOf } from '../threads/turns.ts';
import { sourcesOf } from './sources.ts';
import { toStoredRun, type StoredRun } from './store.ts';
import { withdrawnRuns } from './withdrawal.ts';

const REMEMBERED_RUNS = 5;

export function givenHistory(turns: Turn[]): History {
  const questions = turns
    .filter(({ role }) => role === 'user')
    .slice(-REMEMBERED_RUNS)
    .map(({ content }) => content.slice(0, limits.questionCharacters));
  return { turns, lastQuestion: lastStandalone(questions.filter((one) => !smallTalk(one))), sources: [] };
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
  if (run.turn === 1) return givenHistory([]);

  const rows = await turnsOf(db, run.subject, run.thread_id)
    .selectAll()
    .where('turn', '<', run.turn)
    .where('status', 'in', ['answered', 'abstained', 'direct', 'completed'])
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
  const [own, shared] = partition(earlier, ({ thread_id }) => thread_id === run.thread_id);
  // Another thread's run may be deleted without this one, so its list is copied.
  const copied = await sourcesOf(
    db,
    shared.map(({ id }) => id),
  );
  const last = earlier.findLast(({ status }) => status !== 'direct');
  return {
    turns: earlier.flatMap(({ brief, outcome }): Turn[] => [
      { role: 'user', content: brief.request.question },
      { role: 'assistant', content: replyOf(outcome) },
    ]),
    lastQuestion: last && (last.outcome.standalone ?? last.brief.request.question),
    sources: [...own.map(({ id }) => ({ from_run: id })), ...copied],
  };
}
