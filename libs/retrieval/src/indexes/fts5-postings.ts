import type { Database } from '@shirabe/database';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { B, K1, LEAST_IDF } from './keyword-index.ts';
import { perConnection } from './per-connection.ts';

// FTS5's own bm25() looks up the length of every passage that matches, in every query, and a question probes each
// collection. So BM25 is summed here, from what was read of the index since it last changed. The records that
// this reads are described under "FTS5 Data Structures" in SQLite's documentation.

const TOTALS_RECORD = 1;
/** Every write to the index changes this one. */
const STRUCTURE_RECORD = 10;
const BYTES_PER_TERM = 300;

/** The passages that hold a term, and what it adds to the score of each. */
interface Gains {
  ids: Float64Array;
  gains: Float64Array;
}

const memoryOf = perConnection(() => ({
  /** A new state of an index has a new key, so that what was read of the old one is never found again. */
  states: new LRUCache<string, number>({ max: 1000 }),
  lastState: 0,
  frequencies: new LRUCache<string, number>({ max: 100_000 }),
  gains: new LRUCache<string, Gains>({
    maxSize: 48 * 2 ** 20,
    sizeCalculation: ({ ids }) => BYTES_PER_TERM + 2 * ids.byteLength,
  }),
  /** By table and passage. A passage's terms never change, so these outlast a write. */
  lengths: new LRUCache<string, Map<number, number>>({ max: 100 }),
}));

/** One state of a table of terms. */
export interface Postings {
  size: number;
  frequencies(terms: string[]): Promise<Map<string, number>>;
  /** The BM25 score of each passage that holds any of the terms. */
  score(terms: string[]): Promise<Map<number, number>>;
}

/** SQLite's numbers of seven bits to a byte, highest first. */
function varints(hex: string): number[] {
  const numbers = [];
  let value = 0;
  for (const byte of Buffer.from(hex, 'hex')) {
    value = value * 128 + (byte % 128);
    if (byte >= 128) continue;
    numbers.push(value);
    value = 0;
  }
  return numbers;
}

interface Holders {
  ids: number[];
  /** How often each of those passages holds the term. */
  counts: number[];
}

async function readHolders(db: Database, table: string, terms: string[]): Promise<Map<string, Holders>> {
  // Even a connection that only reads may have temporary tables.
  const instances = sql.table(`temp.${table}_instances`);
  await sql`create virtual table if not exists ${instances}
    using fts5vocab('main', ${sql.lit(table)}, 'instance')`.execute(db);
  const { rows } = await sql<{ term: string; ids: string }>`
    select value as term, (select json_group_array(doc) from ${instances} where term = value) as ids
    from json_each(${JSON.stringify(terms)})`.execute(db);
  return new Map(
    rows.map(({ term, ids }) => {
      const holders: Holders = { ids: [], counts: [] };
      // A passage's instances come together.
      for (const id of JSON.parse(ids) as number[]) {
        const isNew = id !== holders.ids.at(-1);
        if (isNew) holders.ids.push(id);
        holders.counts.push(isNew ? 1 : (holders.counts.pop() ?? 0) + 1);
      }
      return [term, holders];
    }),
  );
}

async function readLengths(
  db: Database,
  table: string,
  ids: number[],
  into: Map<number, number>,
): Promise<void> {
  const { rows } = await sql<{ ids: string; lengths: string | null }>`
    select json_group_array(id) as ids, group_concat(hex(sz), '') as lengths from ${sql.table(`${table}_docsize`)}
    where id in (select value from json_each(${JSON.stringify(ids)}))`.execute(db);
  const lengths = varints(rows[0]?.lengths ?? '');
  for (const [at, id] of (JSON.parse(rows[0]?.ids ?? '[]') as number[]).entries())
    into.set(id, lengths[at] ?? 0);
}

export async function readPostings(db: Database, table: string): Promise<Postings> {
  const memory = memoryOf(db);
  const { rows: records } = await sql<{ hex: string }>`
    select hex(block) as hex from ${sql.table(`${table}_data`)}
    where id in (${TOTALS_RECORD}, ${STRUCTURE_RECORD}) order by id`.execute(db);
  const [size = 0, totalLength = 0] = varints(records[0]?.hex ?? '');
  const stamp = [table, ...records.map(({ hex }) => hex)].join();
  const state = memory.states.get(stamp) ?? ++memory.lastState;
  memory.states.set(stamp, state);
  const keyOf = (term: string) => `${state} ${term}`;

  async function readGains(terms: string[]): Promise<Map<string, Gains>> {
    const holders = await readHolders(db, table, terms);
    const known = memory.lengths.get(table);
    // Starting afresh now and then forgets the passages that are gone.
    const lengths = known && known.size <= 2 * size ? known : new Map<number, number>();
    memory.lengths.set(table, lengths);
    const unknown = [...holders.values()].flatMap(({ ids }) => ids.filter((id) => !lengths.has(id)));
    if (unknown.length > 0) await readLengths(db, table, unknown, lengths);

    const read = new Map<string, Gains>();
    for (const [term, { ids, counts }] of holders) {
      const idf = Math.max(Math.log((size - ids.length + 0.5) / (ids.length + 0.5)), LEAST_IDF);
      const gains = counts.map((count, at) => {
        const relativeLength = ((lengths.get(ids[at] ?? 0) ?? 0) * size) / totalLength;
        return (idf * count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));
      });
      read.set(term, { ids: new Float64Array(ids), gains: new Float64Array(gains) });
    }
    return read;
  }

  async function readFrequencies(terms: string[]): Promise<Map<string, number>> {
    const { rows } = await sql<{ term: string; doc: number | null }>`
      select value as term, (select doc from ${sql.table(`${table}_vocabulary`)} where term = value) as doc
      from json_each(${JSON.stringify(terms)})`.execute(db);
    return new Map(rows.map(({ term, doc }) => [term, doc ?? 0]));
  }

  /** In the terms' own order, so that neither ties nor sums depend on what was remembered. */
  async function recall<Value extends number | Gains>(
    cache: LRUCache<string, Value>,
    terms: string[],
    read: (missing: string[]) => Promise<Map<string, Value>>,
  ): Promise<[string, Value][]> {
    const found = new Map(terms.toSorted().map((term) => [term, cache.get(keyOf(term))]));
    const missing = [...found.keys()].filter((term) => found.get(term) === undefined);
    for (const [term, value] of missing.length > 0 ? await read(missing) : []) {
      found.set(term, value);
      cache.set(keyOf(term), value);
    }
    return [...found].filter((entry): entry is [string, Value] => entry[1] !== undefined);
  }

  return {
    size,
    frequencies: async (terms) =>
      new Map((await recall(memory.frequencies, terms, readFrequencies)).filter(([, held]) => held > 0)),
    async score(terms) {
      const scores = new Map<number, number>();
      for (const [, { ids, gains }] of await recall(memory.gains, terms, readGains)) {
        for (let at = 0; at < ids.length; at++) {
          const id = ids[at] ?? 0;
          scores.set(id, (scores.get(id) ?? 0) + (gains[at] ?? 0));
        }
      }
      return scores;
    },
  };
}
