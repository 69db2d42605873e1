import type { Database, Tables } from '@shirabe/database';
import type { SelectQueryBuilder } from 'kysely';
import type { Outcome } from '../services/transcript.ts';

/** The runs of a conversation: its thread's own, and those from before the fork that made it. */
export function turnsOf(
  db: Database,
  subject: string,
  threadId: string,
): SelectQueryBuilder<Tables, 'runs', object> {
  const own = db
    .selectFrom('runs')
    .select('id')
    .where('subject', '=', subject)
    .where('thread_id', '=', threadId);
  const shared = db
    .selectFrom('shared_turns')
    .select('run_id as id')
    .where('subject', '=', subject)
    .where('thread_id', '=', threadId);
  return db.selectFrom('runs').where('runs.id', 'in', own.unionAll(shared));
}

/** A run's side of the conversation. */
export function replyOf({ answer, output }: Pick<Outcome, 'answer' | 'output'>): string {
  return answer || (output == null ? '' : JSON.stringify(output));
}
