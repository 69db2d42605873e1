import type { Backlog } from '@shirabe/contracts';
import type { Database } from '../tables.ts';

/** How many of a service's jobs have not ended. */
export async function backlogOf(db: Database, owner: string): Promise<Backlog> {
  const rows = await db
    .selectFrom('jobs')
    .select(({ fn }) => ['status', fn.countAll<number>().as('count')])
    .where('owner', '=', owner)
    .where('status', 'in', ['queued', 'running'])
    .groupBy('status')
    .execute();
  return { queued: 0, running: 0, ...Object.fromEntries(rows.map(({ status, count }) => [status, count])) };
}
