import type { Database } from '@shirabe/database';
import { sql, type RawBuilder } from 'kysely';
import { Best } from './best.ts';
import { readPostings, type Postings } from './fts5-postings.ts';
import { bestInScope } from './in-scope.ts';
import type { Candidate, KeywordIndex } from './keyword-index.ts';
import { readableTerms } from './readable-terms.ts';

/** Splits only at the spaces between our own terms. */
const OPTIONS = `content='', contentless_delete=1, tokenize="ascii tokenchars '._-'"`;

/** The term is quoted, so that FTS5 does not read it as its own syntax. */
function holders(name: string, term: RawBuilder<unknown>): RawBuilder<unknown> {
  const table = sql.table(name);
  return sql`select rowid as id from ${table} where ${table} match '"' || replace(${term}, '"', '""') || '"'`;
}

function bestOf(scores: Map<number, number>, k: number, among?: Set<number>): Promise<Candidate[]> {
  const best = new Best(k);
  for (const [passageId, score] of scores) if (!among || among.has(passageId)) best.offer(passageId, score);
  return Promise.resolve(best.ranked());
}

/** SQLite's keyword index: two FTS5 tables for each collection, one of terms and one of words. */
export function fts5Index(db: Database, id: number): KeywordIndex {
  const names = [`terms_${id}`, `words_${id}`] as const;
  const [termTable, wordTable] = names;
  const vocabulary = (name: string) => sql.table(`${name}_vocabulary`);

  // A snapshot has only one state of the index.
  let read: Promise<Postings> | undefined;
  const postings = () =>
    db.isTransaction ? (read ??= readPostings(db, termTable)) : readPostings(db, termTable);

  return {
    async create() {
      for (const name of names) {
        await sql`create virtual table ${sql.table(name)} using fts5(text, ${sql.raw(OPTIONS)})`.execute(db);
        await sql`create virtual table ${vocabulary(name)} using fts5vocab(${sql.lit(name)}, 'row')`.execute(
          db,
        );
      }
    },

    async drop() {
      for (const name of names) {
        await sql`drop table if exists ${vocabulary(name)}`.execute(db);
        await sql`drop table if exists ${sql.table(name)}`.execute(db);
      }
    },

    async add(entries) {
      if (entries.length === 0) return;
      for (const [name, field] of [
        [termTable, 'terms'],
        [wordTable, 'words'],
      ] as const) {
        const rows = entries.map((entry) => sql`(${BigInt(entry.passageId)}, ${entry[field].join(' ')})`);
        await sql`insert or replace into ${sql.table(name)} (rowid, text) values ${sql.join(rows)}`.execute(
          db,
        );
      }
    },

    async remove(passageIds) {
      for (const name of names) {
        await sql`delete from ${sql.table(name)} where rowid in (${sql.join(passageIds)})`.execute(db);
      }
    },

    async search(terms, scope, k) {
      const scores = await (await postings()).score(terms);
      return bestInScope(db, scope, k, (limit, among) => bestOf(scores, limit, among));
    },

    size: async () => (await postings()).size,

    async frequencies(terms, scope) {
      const all = await (await postings()).frequencies(terms);
      return scope ? readableTerms(db, scope, all, holders(termTable, sql`asked.value`)) : all;
    },

    async wordsStartingWith(letter) {
      const { rows } = await sql<{ term: string }>`
        select term from ${vocabulary(wordTable)} where term >= ${letter} and term <= ${`${letter}~`}`.execute(
        db,
      );
      return rows.map(({ term }) => term);
    },

    async countWord(word, scope, most) {
      const found = await bestInScope(db, scope, most, async (limit, among) => {
        const all = holders(wordTable, sql`${word}`);
        const { rows } = await sql<{ id: number }>`${all} limit ${among ? -1 : limit}`.execute(db);
        return bestOf(new Map(rows.map(({ id }) => [id, 1])), limit, among);
      });
      return found.length;
    },
  };
}
