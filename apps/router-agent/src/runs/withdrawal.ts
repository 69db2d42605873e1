import { setImmediate } from 'node:timers/promises';
import { hasCode, type Source } from '@shirabe/contracts';
import { DatabaseUnavailable, inTurn, ragServices, type Database } from '@shirabe/database';
import { systemCall, type Call } from '@shirabe/messaging';
import type { RagClients } from '../services/library.ts';
import { blankOutcome, type Outcome } from '../services/transcript.ts';
import { deleteCheckpoints } from './checkpoints.ts';
import { endRun, loadRun, sourcesOf } from './store.ts';

// What a run derived from a document goes with the document: at once for whoever reads the run,
// and from the database soon after a deletion.

/** An outcome without anything that came from documents. */
export function withheld({ status, usage, error, events }: Outcome): Outcome {
  const detail = 'A document behind this answer was deleted, or is no longer yours to read. Ask again.';
  return {
    ...blankOutcome(),
    status,
    usage,
    error,
    events,
    degraded: [{ component: 'documents', code: 'withdrawn', detail }],
  };
}

/** The runs that rest on a document which the caller may no longer read. It fails if that can't be checked. */
export async function withdrawnRuns(
  db: Database,
  clients: RagClients,
  runIds: string[],
  call: Call,
): Promise<Set<string>> {
  const rows = await sourcesOf(db, runIds);
  const keyOf = ({ document_key, version }: Source) => `${document_key} ${version}`;
  const distinct = new Map(
    rows.map(({ service, document_key, version }) => [
      keyOf({ service, document_key, version }),
      { service, document_key, version },
    ]),
  );
  const checks = [...Map.groupBy(distinct.values(), ({ service }) => service)].map(([service, sources]) =>
    clients(service).withdrawn({ sources }, call),
  );
  const withdrawn = new Set((await Promise.all(checks)).flat().map(keyOf));
  return new Set(rows.filter((row) => withdrawn.has(keyOf(row))).map(({ run_id }) => run_id));
}

async function eraseRun(trx: Database, id: string): Promise<void> {
  await endRun(trx, id, 'cancelled');
  const outcome = JSON.stringify(withheld((await loadRun(trx, id)).outcome));
  await trx
    .updateTable('runs')
    .set({ outcome, erased_at: new Date().toISOString() })
    .where('id', '=', id)
    .execute();
  await trx.deleteFrom('run_events').where('run_id', '=', id).execute();
  await trx.deleteFrom('run_sources').where('run_id', '=', id).execute();
  await deleteCheckpoints(trx, id);
}

async function purgeService(
  db: Database,
  clients: RagClients,
  service: string,
  signal: AbortSignal,
): Promise<void> {
  for (;;) {
    const cursor = await db
      .selectFrom('deletion_cursors')
      .select('sequence')
      .where('service', '=', service)
      .executeTakeFirst();
    const deletions = await clients(service).deletions({ after: cursor?.sequence ?? 0 }, systemCall(signal));
    const sequence = deletions.at(-1)?.sequence;
    if (sequence === undefined) return;
    for (const { document_key, version } of deletions) {
      const runs = await db
        .selectFrom('run_sources')
        .select('run_id')
        .distinct()
        .where('document_key', '=', document_key)
        .where('version', '<=', version)
        .execute();
      for (const { run_id } of runs) {
        // SQLite never yields by itself.
        await setImmediate(undefined, { signal });
        await inTurn(db, run_id, (trx) => eraseRun(trx, run_id));
      }
    }
    // Erasing twice does no harm, so neither does a crash before this, or a slower replica that moves it back.
    await db
      .insertInto('deletion_cursors')
      .values({ service, sequence })
      .onConflict((conflict) => conflict.column('service').doUpdateSet({ sequence }))
      .execute();
  }
}

/** Follows each RAG service's log of deletions. One that is down is caught up with later. */
export async function purgeDeleted(db: Database, clients: RagClients, signal: AbortSignal): Promise<void> {
  for (const service of await ragServices(db)) {
    await purgeService(db, clients, service, signal).catch((error: unknown) => {
      if (!hasCode(error, 'unavailable') || error instanceof DatabaseUnavailable) throw error;
    });
  }
}
