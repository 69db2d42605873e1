import { distinctDegradations, ShirabeError } from '@shirabe/contracts';
import { batches, type Database } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import type { RagClients } from '../services/library.ts';
import { blankOutcome, type Outcome } from '../services/transcript.ts';
import { effectsOf, plainEffects } from './ledger.ts';
import { distinctSources, lineageOf, sourceKey } from './sources.ts';
import type { StoredRun } from './store.ts';

// What a run derived from a document is kept from whoever may no longer read that document.

export const WITHDRAWN =
  'A document behind this answer was deleted, or is no longer yours to read. Ask again.';

/** Keeps a message under the transport's limit. */
const SOURCES_AT_ONCE = 5000;

/** An outcome without anything that came from documents. What the run did outside stays, or asking again would repeat it. */
export async function withheld(db: Database, { id, outcome }: StoredRun): Promise<Outcome> {
  const { status, usage, error, events, degraded } = outcome;
  const effects = [...plainEffects(degraded), ...(await effectsOf(db, id))];
  return {
    ...blankOutcome(),
    status,
    usage,
    events,
    // A failure may quote what a model or a tool made of the documents.
    error: error && { ...error, detail: WITHDRAWN },
    degraded: distinctDegradations([
      { component: 'documents', code: 'withdrawn', detail: WITHDRAWN },
      ...effects,
    ]),
  };
}

/** The runs that rest on a document which the caller may no longer read. It fails if that can't be checked. */
export async function withdrawnRuns(
  db: Database,
  clients: RagClients,
  runIds: string[],
  call: Call,
): Promise<Set<string>> {
  const { links, sources: rows, erased } = await lineageOf(db, runIds);
  const checks = [...Map.groupBy(distinctSources(rows), ({ service }) => service)].flatMap(([service, all]) =>
    batches(all, SOURCES_AT_ONCE).map((sources) => clients(service).withdrawn({ sources }, call)),
  );
  const gone = new Set((await Promise.all(checks)).flat().map(sourceKey));
  const withdrawn = new Set([
    ...erased,
    ...rows.filter((row) => gone.has(sourceKey(row))).map(({ run_id }) => run_id),
  ]);
  const heirs = Map.groupBy(links, ({ run_id }) => run_id);
  // A set's loop also visits what is added meanwhile.
  for (const id of withdrawn) for (const { heir_id } of heirs.get(id) ?? []) withdrawn.add(heir_id);
  return new Set(runIds.filter((id) => withdrawn.has(id)));
}

export async function isWithdrawn(
  { db, clients }: { db: Database; clients: RagClients },
  runId: string,
  call: Call,
): Promise<boolean> {
  return (await withdrawnRuns(db, clients, [runId], call)).size > 0;
}

export function restsOnWithdrawn(runId: string, remedy: string): ShirabeError {
  return new ShirabeError(
    'conflict',
    `A document behind run ${runId} was deleted, or is no longer yours to read. ${remedy}`,
  );
}
