import type { Change, Evidence } from '@shirabe/contracts';
import { batches, type Database, type LeasedJob, type StoredWording, type Tables } from '@shirabe/database';
import type { Changes } from '../learning/contest.ts';
import type { Learned, Rated } from '../learning/learner.ts';

/** Whatever writes releases, activations or optimisations takes turns under this name. */
export const RELEASES_TURN = 'releases';

type Placed = Learned & { learner: string; position: number };

/** The run ids behind some of a release's changes, by position. A null is feedback that has gone. */
export async function sourcesIn(
  db: Database,
  release: string,
  positions: number[],
): Promise<Map<number, (string | null)[]>> {
  const sources = new Map<number, (string | null)[]>();
  for (const batch of batches(positions)) {
    const rows = await db
      .selectFrom('release_sources')
      .select(['position', 'run_id'])
      .where('release_id', '=', release)
      .where('position', 'in', batch)
      .orderBy('place')
      .execute();
    for (const [position, own] of Map.groupBy(rows, (row) => row.position))
      sources.set(
        position,
        own.map(({ run_id }) => run_id),
      );
  }
  return sources;
}

export async function loadChanges(db: Database, release: string | undefined): Promise<Changes> {
  if (release === undefined) return new Map();
  const rows = await db
    .selectFrom('release_changes')
    .selectAll()
    .where('release_id', '=', release)
    .orderBy('position')
    .execute();
  const sourcesAt = await sourcesIn(
    db,
    release,
    rows.map(({ position }) => position),
  );
  const whole = rows.flatMap(({ position, learner, change, subject, wording, vector }) => {
    const sources = sourcesAt.get(position) ?? [];
    if (!sources.every((run) => run !== null)) return [];
    return {
      learner,
      sources,
      change: JSON.parse(change) as Change,
      subject: subject ?? undefined,
      wording:
        wording === null
          ? undefined
          : {
              ...(JSON.parse(wording) as StoredWording),
              vector: vector ? new Float32Array(new Uint8Array(vector).buffer) : undefined,
            },
    };
  });
  return Map.groupBy(whole, ({ learner }) => learner);
}

/** Leaves out a change whose feedback or collection has gone, or been replaced, since it was read. */
async function insertChanges(
  trx: Database,
  release_id: string,
  placed: Placed[],
  readAt: Map<string, string>,
): Promise<void> {
  const standing = new Set<string>();
  for (const ids of batches(placed.flatMap(({ sources }) => sources))) {
    const rows = await trx
      .selectFrom('feedback')
      .select(['run_id', 'created_at'])
      .where('run_id', 'in', ids)
      .execute();
    for (const { run_id, created_at } of rows)
      if ((readAt.get(run_id) ?? created_at) === created_at) standing.add(run_id);
  }
  const collections = await trx
    .selectFrom('collections')
    .select(['name', 'id'])
    .where('deleted_at', 'is', null)
    .execute();
  const idOf = new Map(collections.map(({ name, id }) => [name, id]));
  const whole = placed.filter(
    ({ sources, change }) =>
      sources.every((run) => standing.has(run)) && ('signature' in change || idOf.has(change.collection)),
  );
  if (whole.length === 0) return;

  const rows = whole.map(({ position, learner, change, subject, wording }): Tables['release_changes'] => ({
    release_id,
    position,
    learner,
    kind: change.kind,
    change: JSON.stringify(change),
    subject: subject ?? null,
    collection_id: 'collection' in change ? (idOf.get(change.collection) ?? null) : null,
    wording: wording ? JSON.stringify({ ...wording, vector: undefined }) : null,
    vector: wording?.vector ? Buffer.from(wording.vector.slice().buffer) : null,
  }));
  await trx.insertInto('release_changes').values(rows).execute();
  const links = whole.flatMap(({ position, sources }) =>
    sources.map((run_id, place) => ({ release_id, position, place, run_id })),
  );
  for (const batch of batches(links)) await trx.insertInto('release_sources').values(batch).execute();
}

/** Stores changes as a release that no one can list or activate yet, a little at a time. Gives its id. */
export async function storeDraft(job: LeasedJob, changes: Changes, feedback: Rated[]): Promise<string> {
  const id = crypto.randomUUID();
  const readAt = new Map(feedback.map(({ run_id, created_at }) => [run_id, created_at]));
  const placed = [...changes]
    .flatMap(([learner, own]) => own.map((learned) => ({ ...learned, learner })))
    // The few changes that touch every question are listed ahead of the many wordings.
    .sort((a, b) => Number(a.change.kind === 'wording') - Number(b.change.kind === 'wording'))
    .map((one, position) => ({ ...one, position }));
  const draft = {
    id,
    passed: 0 as const,
    verdict: '',
    evidence: 'null',
    size: placed.length,
    created_at: new Date().toISOString(),
  };
  await job.commit((trx) => trx.insertInto('releases').values(draft).execute());
  for (const batch of batches(placed)) await job.commit((trx) => insertChanges(trx, id, batch, readAt));
  return id;
}

/** Gives a draft its verdict and the next number. From here on, only erasure changes it. */
export async function publishRelease(
  trx: Database,
  id: string,
  { passed, verdict, evidence }: { passed: boolean; verdict: string; evidence: Evidence },
): Promise<number> {
  const { last } = await trx
    .selectFrom('releases')
    .select((eb) => eb.fn.max('number').as('last'))
    .executeTakeFirstOrThrow();
  const number = (last ?? 0) + 1;
  await trx
    .updateTable('releases')
    .set({
      number,
      passed: passed ? 1 : 0,
      verdict,
      evidence: JSON.stringify(evidence),
      created_at: new Date().toISOString(),
    })
    .where('id', '=', id)
    .execute();
  // It can never be searched with.
  if (!passed)
    await trx
      .updateTable('release_changes')
      .set({ wording: null, vector: null })
      .where('release_id', '=', id)
      .execute();
  return number;
}

export async function dropDrafts(trx: Database): Promise<void> {
  await trx.deleteFrom('releases').where('number', 'is', null).execute();
}
