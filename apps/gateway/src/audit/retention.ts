import type { Database } from '@shirabe/database';

const MOST_REFUSALS = 100_000;

/**
 * Drops entries that are past their time, and the oldest refusals past a number. Unknown callers' are numbered apart,
 * so that a flood of bad keys pushes out nothing but itself.
 */
export async function pruneAudit(db: Database, days: number, mostRefusals = MOST_REFUSALS): Promise<void> {
  const cutoff = new Date(Date.now() - days * 86_400_000).toISOString();
  await db.deleteFrom('audit_entries').where('created_at', '<', cutoff).execute();
  for (const known of ['is', 'is not'] as const) {
    const surplus = db
      .selectFrom('audit_entries')
      .select('id')
      .where('kind', '=', 'refusal')
      .where('subject', known, null)
      .orderBy('created_at', 'desc')
      .limit(Number.MAX_SAFE_INTEGER)
      .offset(mostRefusals);
    await db.deleteFrom('audit_entries').where('id', 'in', surplus).execute();
  }
}
