import { inTurn, type Database } from '@shirabe/database';
import { RELEASES_TURN } from './store.ts';

function orphans(db: Database) {
  const ofGoneFeedback = db
    .selectFrom('release_sources')
    .select(['release_id', 'position'])
    .where('run_id', 'is', null);
  const ofGoneCollections = db
    .selectFrom('release_changes')
    .select(['release_id', 'position'])
    .where('kind', 'in', ['vector_weight', 'answer_at'])
    .where(
      'collection_id',
      'not in',
      db.selectFrom('collections').select('id').where('deleted_at', 'is', null),
    );
  return ofGoneFeedback.unionAll(ofGoneCollections);
}

/** Deletes from every release what was learned from feedback or a collection that has gone. */
export async function eraseOrphans(db: Database): Promise<void> {
  if (!(await orphans(db).limit(1).executeTakeFirst())) return;
  await inTurn(db, RELEASES_TURN, (trx) =>
    trx
      .deleteFrom('release_changes')
      .where((eb) =>
        eb(eb.refTuple('release_id', 'position'), 'in', orphans(trx).$asTuple('release_id', 'position')),
      )
      .execute(),
  );
}
