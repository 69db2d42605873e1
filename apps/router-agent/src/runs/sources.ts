import type { Source } from '@shirabe/contracts';
import { batches, type Database } from '@shirabe/database';
import type { Basis } from '../services/transcript.ts';

// A run stores the documents that it read itself, and names the earlier runs whose answers it read. Copying
// their lists instead would make a thread grow with the square of its length.

export function sourceKey({ document_key, version }: Source): string {
  return `${document_key} ${version}`;
}

export function distinctSources(sources: Source[]): Source[] {
  return [...new Map(sources.map((source) => [sourceKey(source), source])).values()].map(
    ({ service, document_key, version }) => ({ service, document_key, version }),
  );
}

export async function saveSources(trx: Database, run_id: string, sources: Basis[]): Promise<void> {
  if (sources.length === 0) return;
  for (const batch of batches(distinctSources(sources.filter((source) => 'document_key' in source)))) {
    await trx
      .insertInto('run_sources')
      .values(batch.map((source) => ({ ...source, run_id })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  const earlier = new Set(sources.flatMap((source) => ('from_run' in source ? source.from_run : [])));
  if (earlier.size > 0) {
    await trx
      .insertInto('run_heirs')
      .values([...earlier].map((id) => ({ run_id: id, heir_id: run_id })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  await trx.insertInto('unchecked_runs').values({ id: crypto.randomUUID(), run_id }).execute();
}

function linksAbove(db: Database, runIds: string[]): Promise<Lineage['links']> {
  return db
    .withRecursive('links(run_id, heir_id)', (query) =>
      query
        .selectFrom('run_heirs')
        .select(['run_id', 'heir_id'])
        .where('heir_id', 'in', runIds)
        .union(
          query
            .selectFrom('links')
            .innerJoin('run_heirs', 'run_heirs.heir_id', 'links.run_id')
            .select(['run_heirs.run_id', 'run_heirs.heir_id']),
        ),
    )
    .selectFrom('links')
    .selectAll()
    .execute();
}

export interface Lineage {
  links: { run_id: string; heir_id: string }[];
  /** What each of the runs and their ancestors read itself. */
  sources: (Source & { run_id: string })[];
  /** Those that were erased, and so no longer name their sources. */
  erased: string[];
}

/** One statement for each run, so that an erasure shows either as its sources or as its mark. */
async function ownSources(db: Database, runIds: string[]) {
  const reads = batches(runIds).map((ids) =>
    db
      .selectFrom('runs')
      .leftJoin('run_sources', 'run_sources.run_id', 'runs.id')
      .select(['runs.id as run_id', 'erased_at', 'service', 'document_key', 'version'])
      .select((eb) =>
        eb
          .exists(eb.selectFrom('run_heirs').select('heir_id').whereRef('heir_id', '=', 'runs.id'))
          .as('inherits'),
      )
      .where('runs.id', 'in', ids)
      .execute(),
  );
  return (await Promise.all(reads)).flat();
}

export async function lineageOf(db: Database, runIds: string[]): Promise<Lineage> {
  const own = await ownSources(db, runIds);
  const links = own.some(({ inherits }) => inherits) ? await linksAbove(db, runIds) : undefined;
  // Read again after the links, as an erasure in between takes those with it.
  const rows = links
    ? await ownSources(db, [...new Set([...runIds, ...links.map(({ run_id }) => run_id)])])
    : own;
  const lineage: Lineage = { links: links ?? [], sources: [], erased: [] };
  for (const { run_id, erased_at, service, document_key, version } of rows) {
    if (erased_at !== null) lineage.erased.push(run_id);
    if (service !== null && document_key !== null && version !== null)
      lineage.sources.push({ run_id, service, document_key, version });
  }
  return lineage;
}

/** Every document version behind these runs, inherited ones included. */
export async function sourcesOf(db: Database, runIds: string[]): Promise<Source[]> {
  return distinctSources((await lineageOf(db, runIds)).sources);
}
