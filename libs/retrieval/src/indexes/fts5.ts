import type { Database } from '@shirabe/database';
import { sql } from 'kysely';
import type { Scope } from '../documents/scope.ts';
import { bestInScope } from './in-scope.ts';
import type { Candidate, KeywordIndex } from './keyword-index.ts';

/** Splits only at the spaces between our own terms. */
const OPTIONS = `content='', contentless_delete=1, tokenize="ascii tokenchars '._-'"`;

/** Quoted, so that FTS5 reads no term as its own syntax. */
function anyOf(terms: string[]): string {
  return terms.map((term) => `"${term.replaceAll('"', '""')}"`).join(' OR ');
}

/** SQLite's keyword index: two FTS5 tables for each collection, one of terms and one of words. */
export function fts5Index(db: Database, id: number): KeywordIndex {
  const names = [`terms_${id}`, `words_${id}`] as const;
  const [termTable, wordTable] = names;
  const vocabulary = (name: string) => sql.table(`${name}_vocabulary`);

  const match = (name: string, terms: string[], scope: Scope, k: number) =>
    bestInScope(db, scope, k, async (limit, among) => {
      // The plus keeps SQLite from running the match once for each allowed row.
      const { rows } = await sql<Candidate>`
        select rowid as passage_id, -bm25(${sql.table(name)}) as score from ${sql.table(name)}
        where ${sql.table(name)} match ${anyOf(terms)} ${among ? sql`and +rowid in ${among}` : sql``}
        order by score desc, rowid limit ${limit}`.execute(db);
      return rows;
    });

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

    search: (terms, scope, k) => (terms.length > 0 ? match(termTable, terms, scope, k) : Promise.resolve([])),

    async frequencies(terms) {
      const { rows } = await sql<{ term: string; doc: number }>`
        select term, doc from ${vocabulary(termTable)}
        where term in (select value from json_each(${JSON.stringify(terms)}))`.execute(db);
      return new Map(rows.map(({ term, doc }) => [term, doc]));
    },

    async wordsStartingWith(letter) {
      const { rows } = await sql<{ term: string }>`
        select term from ${vocabulary(wordTable)} where term >= ${letter} and term <= ${`${letter}~`}`.execute(
        db,
      );
      return rows.map(({ term }) => term);
    },

    countWord: async (word, scope, most) => (await match(wordTable, [word], scope, most)).length,
  };
}
