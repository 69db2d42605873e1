import { hasCode } from '@shirabe/contracts';
import { ragServices } from '@shirabe/database';
import { systemCall } from '@shirabe/messaging';
import type { Reach } from './sources.ts';

/** Applies the next stretch of a service's log. False when there is none. */
async function purgeNext({ db, rag }: Reach, service: string, signal: AbortSignal): Promise<boolean> {
  const [reached] = await db
    .selectFrom('feedback_cursors')
    .selectAll()
    .where('service', '=', service)
    .execute();
  const deletions = await rag(service).deletions({ after: reached?.sequence ?? 0 }, systemCall(signal));
  const last = deletions.at(-1);
  if (!last) return false;

  const derived = db
    .selectFrom('feedback_sources')
    .select('run_id')
    .where((eb) =>
      eb.or(
        deletions.map(({ document_key, version }) =>
          eb('document_key', '=', document_key).and('version', '<=', version),
        ),
      ),
    );
  await db.deleteFrom('feedback').where('run_id', 'in', derived).execute();
  // A crash before this, or a slower replica that moves it back, only repeats the deletion.
  await db
    .insertInto('feedback_cursors')
    .values({ service, sequence: last.sequence })
    .onConflict((conflict) => conflict.column('service').doUpdateSet({ sequence: last.sequence }))
    .execute();
  return true;
}

/** Deletes the feedback that rests on a deleted document: its question and its correction may both quote it. */
export async function purgeDeleted(reach: Reach, signal: AbortSignal): Promise<void> {
  for (const service of await ragServices(reach.db)) {
    try {
      while (await purgeNext(reach, service, signal));
    } catch (error) {
      // A service that is down is caught up with later, and must not hold up the others.
      if (!hasCode(error, 'unavailable')) throw error;
    }
  }
}
