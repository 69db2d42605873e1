import {
  ChangeKind,
  DEFAULTS,
  ShirabeError,
  type Change,
  type ChangeQuery,
  type Evidence,
  type Page,
  type PageQuery,
  type Release,
  type ReleaseChange,
} from '@shirabe/contracts';
import { liveRelease, readCursor, toPage, type Database, type Tables } from '@shirabe/database';
import { sumBy } from 'es-toolkit';
import { sourcesIn } from './store.ts';

type Row = Omit<Tables['releases'], 'created_at'> & { created_at: string | null };

const defaults: Row = {
  id: DEFAULTS,
  number: 0,
  passed: 1,
  verdict: 'The tuning of the config file, with nothing learned.',
  evidence: 'null',
  size: 0,
  created_at: null,
};

function numberIn(cursor: string | undefined): number | undefined {
  const key = readCursor(cursor);
  if (key === undefined) return undefined;
  if (/^\d{1,9}$/.test(key)) return Number(key);
  throw new ShirabeError('invalid_request', 'cursor: must be the next_cursor of an earlier page');
}

async function present(db: Database, row: Row): Promise<Release> {
  const { id, verdict, created_at } = row;
  const counts = await db
    .selectFrom('release_changes')
    .select((eb) => ['kind', eb.fn.countAll<number>().as('count')])
    .where('release_id', '=', id)
    .where('kind', 'in', ChangeKind.options)
    .groupBy('kind')
    .execute();
  const last = await db
    .selectFrom('activations')
    .select(['created_at', 'subject'])
    .where('release_id', '=', id)
    .orderBy('sequence', 'desc')
    .limit(1)
    .executeTakeFirst();
  const changes = ChangeKind.options.map((kind) => [
    kind,
    counts.find((one) => one.kind === kind)?.count ?? 0,
  ]);
  return {
    id,
    number: row.number ?? 0,
    active: id === ((await liveRelease(db)) ?? DEFAULTS),
    passed: row.passed === 1,
    verdict,
    changes: Object.fromEntries(changes) as Release['changes'],
    erased: row.size - sumBy(counts, ({ count }) => count),
    evidence: JSON.parse(row.evidence) as Evidence | null,
    created_at,
    activated_at: last?.created_at ?? null,
    activated_by: last?.subject ?? null,
  };
}

/** By its id, or by its number. */
export async function findRelease(db: Database, name: string): Promise<Row> {
  if (name === DEFAULTS || name === '0') return defaults;
  const published = db.selectFrom('releases').selectAll().where('number', 'is not', null);
  const named = /^\d{1,9}$/.test(name)
    ? published.where('number', '=', Number(name))
    : published.where('id', '=', name);
  const row = await named.executeTakeFirst();
  if (!row)
    throw new ShirabeError('not_found', `There is no release "${name}". GET /v1/releases lists them.`);
  return row;
}

export async function getRelease(db: Database, name: string): Promise<Release> {
  return present(db, await findRelease(db, name));
}

export async function listReleases(db: Database, { cursor, limit }: PageQuery): Promise<Page<Release>> {
  const rows = await db
    .selectFrom('releases')
    .selectAll()
    .where('number', '<', numberIn(cursor) ?? 2 ** 30)
    .orderBy('number', 'desc')
    .limit(limit + 1)
    .execute();
  const { items, next_cursor } = toPage([...rows, defaults], limit, ({ number }) => String(number));
  return { items: await Promise.all(items.map((row) => present(db, row))), next_cursor };
}

/** A prompt that was learned for one caller may quote their threads, which not even an admin reads. */
function shownTo(reader: string, change: Change, subject: string | null): Change {
  if (subject === null || subject === reader) return change;
  const withheld = 'Only its caller may see this.';
  if (change.kind === 'instructions') return { ...change, from: withheld, to: withheld };
  return change.kind === 'example' ? { ...change, example: { input: withheld, output: withheld } } : change;
}

export async function listChanges(
  db: Database,
  reader: string,
  name: string,
  { cursor, limit, kind }: ChangeQuery,
): Promise<Page<ReleaseChange>> {
  const { id } = await findRelease(db, name);
  const rows = await db
    .selectFrom('release_changes')
    .select(['position', 'change', 'learner', 'subject'])
    .where((eb) => eb.and({ release_id: id, kind }))
    .where('position', '>', numberIn(cursor) ?? -1)
    .orderBy('position')
    .limit(limit + 1)
    .execute();
  const page = toPage(rows, limit, ({ position }) => String(position));
  const sourcesAt = await sourcesIn(
    db,
    id,
    page.items.map(({ position }) => position),
  );
  const items = page.items.flatMap(({ position, change, learner, subject }) => {
    const sources = sourcesAt.get(position) ?? [];
    return sources.every((run) => run !== null)
      ? { change: shownTo(reader, JSON.parse(change) as Change, subject), learner, sources, subject }
      : [];
  });
  return { ...page, items };
}
