import type { Database } from '@shirabe/database';
import { sql, type RawBuilder } from 'kysely';
import type { Scope } from '../documents/scope.ts';
import { bestInScope } from './in-scope.ts';
import { B, K1, LEAST_IDF, type Candidate, type KeywordIndex } from './keyword-index.ts';
import { readableTerms } from './readable-terms.ts';

const TERM = sql.lit(1);
const WORD = sql.lit(2);

/**
 * PostgreSQL's keyword index: an inverted index in plain tables, four for each collection. Its own text search
 * has no IDF and can't split Japanese, and an extension would rule out most hosted servers.
 */
export function postgresKeywordIndex(db: Database, id: number): KeywordIndex {
  const table = (part: string) => sql.table(`keywords_${id}_${part}`);
  const entries = table('entries');
  const postings = table('postings');
  const vocabulary = table('vocabulary');
  const totals = table('totals');

  /** Adds rows to `entries` or deletes some, and brings the other tables in line. */
  const change = (entriesChanged: RawBuilder<unknown>, sign: 1 | -1, postingsChanged: RawBuilder<unknown>) =>
    sql`
      with changed as (${entriesChanged} returning *, cardinality(string_to_array(terms, ' ')) as length),
      split as (
        select field, term collate "C" as term, passage_id, count(*) as frequency, length
        from changed, lateral (values (${TERM}, terms), (${WORD}, words)) as fields (field, text),
          unnest(string_to_array(text, ' ')) as term
        group by 1, 2, 3, 5),
      posted as (${postingsChanged}),
      totalled as (
        update ${totals} set
          passages = passages + ${sql.lit(sign)} * (select count(*) from changed),
          length = length + ${sql.lit(sign)} * (select coalesce(sum(length), 0) from changed))
      insert into ${vocabulary} as known
      select field, term, ${sql.lit(sign)} * count(*) from split group by 1, 2
      on conflict (field, term) do update set passages = known.passages + excluded.passages`.execute(db);

  const match = (field: RawBuilder<unknown>, terms: string[], scope: Scope, k: number) =>
    bestInScope(db, scope, k, async (limit, among) => {
      // The offset keeps each term to its own index lookup, also in a table too new to have statistics.
      const { rows } = await sql<Candidate>`
        with asked as materialized (
          select term, totals.length::float8 / totals.passages as mean_length,
            greatest(ln((totals.passages - known.passages + 0.5)::float8 / (known.passages + 0.5)), ${sql.lit(LEAST_IDF)}) as idf
          from ${vocabulary} as known, ${totals} as totals
          where field = ${field} and term = any(${terms}) and totals.length > 0),
        scored as materialized (
          select passage_id, sum(idf * frequency * ${K1 + 1}::float8
            / (frequency + ${K1}::float8 * (${1 - B}::float8 + ${B}::float8 * length / mean_length)))::float4 as score
          from asked, lateral (
            select passage_id, frequency, length from ${postings} where field = ${field} and term = asked.term offset 0
          ) as held
          group by passage_id)
        select * from scored ${among ? sql`where passage_id = any(${[...among]})` : sql``}
        order by score desc, passage_id limit ${limit}`.execute(db);
      return rows;
    });

  return {
    async create() {
      const statements = [
        sql`create table ${entries} (passage_id bigint primary key, terms text not null, words text not null)`,
        sql`create table ${postings} (field int2, term text collate "C", passage_id bigint, frequency int4, length int4,
          primary key (field, term, passage_id) include (frequency, length))`,
        sql`create table ${vocabulary} (field int2, term text collate "C", passages int4, primary key (field, term))`,
        sql`create index on ${vocabulary} (field) where passages = 0`,
        sql`create table ${totals} (only_row boolean primary key, passages bigint, length bigint)`,
        sql`insert into ${totals} values (true, 0, 0)`,
      ];
      for (const statement of statements) await statement.execute(db);
    },

    async drop() {
      await sql`drop table if exists ${entries}, ${postings}, ${vocabulary}, ${totals}`.execute(db);
    },

    async add(added) {
      if (added.length === 0) return;
      const rows = added.map(
        ({ passageId, terms, words }) => sql`(${passageId}, ${terms.join(' ')}, ${words.join(' ')})`,
      );
      await change(
        sql`insert into ${entries} values ${sql.join(rows)} on conflict do nothing`,
        1,
        sql`insert into ${postings} select * from split`,
      );
    },

    async remove(passageIds) {
      await change(
        sql`delete from ${entries} where passage_id = any(${passageIds})`,
        -1,
        sql`delete from ${postings} where ctid = any(array(
          select (select ctid from ${postings}
            where (field, term, passage_id) = (split.field, split.term, split.passage_id)) from split))`,
      );
      await sql`delete from ${vocabulary} where passages = 0`.execute(db);
    },

    search: (terms, scope, k) => match(TERM, terms, scope, k),

    size: async () =>
      (await sql<{ passages: number }>`select passages from ${totals}`.execute(db)).rows[0]?.passages ?? 0,

    async frequencies(terms, scope) {
      const { rows } = await sql<{ term: string; passages: number }>`
        select term, passages from ${vocabulary} where field = ${TERM} and term = any(${terms})`.execute(db);
      const all = new Map(rows.map(({ term, passages }) => [term, passages]));
      const holders = sql`select passage_id as id from ${postings} where field = ${TERM} and term = asked.value`;
      return scope ? readableTerms(db, scope, all, holders) : all;
    },

    async wordsStartingWith(letter) {
      const { rows } = await sql<{ term: string }>`
        select term from ${vocabulary} where field = ${WORD} and term between ${letter} and ${`${letter}~`}
        order by term`.execute(db);
      return rows.map(({ term }) => term);
    },

    countWord: async (word, scope, most) => (await match(WORD, [word], scope, most)).length,
  };
}
