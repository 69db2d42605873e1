import { setImmediate } from 'node:timers/promises';
import { batches, type Database } from '@shirabe/database';
import { uniqBy } from 'es-toolkit';
import type { FeedbackSource } from '../feedback/sources.ts';
import { groupQuestions } from './duplicates.ts';
import type { Rated, RatedDocument } from './learner.ts';
import type { Stored } from './split.ts';

/** The newest. Every question is compared with each wording of a collection, which takes a few milliseconds at this many. */
const MOST_RATINGS = 5000;
/** Of one caller who is not an admin, so that a flood can't push the others' ratings out of those. */
const MOST_OF_A_CALLER = 1000;

export function verdictsOn(
  sources: FeedbackSource[],
  rating: Rated['rating'],
): Pick<Rated, 'right' | 'wrong'> {
  const that = (were: FeedbackSource['relation']): RatedDocument[] =>
    uniqBy(
      sources.filter(({ relation }) => relation === were),
      ({ document_key }) => document_key,
    );
  const [named, cited] = [that('named'), that('cited')];
  if (rating === 'up') return { right: named.length > 0 ? named : cited, wrong: [] };
  const isNamed = ({ document_key }: RatedDocument) => named.some((one) => one.document_key === document_key);
  return { right: named, wrong: cited.filter((one) => !isNamed(one)) };
}

/** The ratings to learn from, oldest first. */
export async function loadFeedback(db: Database): Promise<Stored[]> {
  const numbered = db.selectFrom('feedback').select((eb) => [
    'run_id',
    eb.fn
      .agg<number>('row_number')
      .over((over) => over.partitionBy('subject').orderBy('created_at', 'desc'))
      .as('nth'),
  ]);
  const rows = await db
    .selectFrom('feedback')
    .innerJoin(numbered.as('numbered'), 'numbered.run_id', 'feedback.run_id')
    .leftJoin('feedback_uses', 'feedback_uses.run_id', 'feedback.run_id')
    .selectAll('feedback')
    .select('feedback_uses.spent')
    .where((eb) => eb('role', '=', 'admin').or('nth', '<=', MOST_OF_A_CALLER))
    .orderBy('feedback.created_at', 'desc')
    .orderBy('feedback.run_id')
    .limit(MOST_RATINGS)
    .execute();
  rows.reverse();

  const sources: FeedbackSource[] = [];
  for (const ids of batches(rows.map(({ run_id }) => run_id))) {
    const some = db.selectFrom('feedback_sources').selectAll().where('run_id', 'in', ids);
    sources.push(...(await some.where('relation', '!=', 'read').orderBy('document_key').execute()));
    await setImmediate();
  }
  const byRun = Map.groupBy(sources, ({ run_id }) => run_id);
  const groups = await groupQuestions(rows.map(({ question }) => question));
  return rows.map(({ subject, role, caller_groups, route, spent, ...row }, at) => ({
    ...row,
    ...verdictsOn(byRun.get(row.run_id) ?? [], row.rating),
    caller: { subject, role, groups: JSON.parse(caller_groups) as string[] },
    route: JSON.parse(route) as string[],
    group: groups[at] ?? 0,
    use: spent === null ? 'new' : spent ? 'spent' : 'seen',
  }));
}

/** A rating that was spent stays so. */
export async function markUsed(trx: Database, feedback: Rated[], use: 'seen' | 'spent'): Promise<void> {
  for (const ids of batches(feedback.map(({ run_id }) => run_id))) {
    await trx
      .insertInto('feedback_uses')
      .columns(['run_id', 'spent'])
      .expression((eb) =>
        eb
          .selectFrom('feedback')
          .select(['run_id', eb.lit(Number(use === 'spent')).as('spent')])
          .where('run_id', 'in', ids),
      )
      .onConflict((conflict) =>
        use === 'spent' ? conflict.column('run_id').doUpdateSet({ spent: 1 }) : conflict.doNothing(),
      )
      .execute();
  }
}
