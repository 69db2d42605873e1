import { Prediction } from '@shirabe/contracts';
import type { Database } from '@shirabe/database';

// A run's model calls hold passages, so they go whenever its checkpoints do. Feedback takes its own copy.

/** The last ones, as those write the reply. */
const MOST_PREDICTIONS = 12;

export async function savePredictions(
  trx: Database,
  run_id: string,
  predictions: Prediction[],
): Promise<void> {
  if (predictions.length === 0) return;
  const all = [...(await predictionsOf(trx, run_id)), ...predictions].slice(-MOST_PREDICTIONS);
  await trx.deleteFrom('run_predictions').where('run_id', '=', run_id).execute();
  await trx
    .insertInto('run_predictions')
    .values(all.map((one, position) => ({ run_id, position, prediction: JSON.stringify(one) })))
    .execute();
}

export async function predictionsOf(db: Database, runId: string): Promise<Prediction[]> {
  const rows = await db
    .selectFrom('run_predictions')
    .select('prediction')
    .where('run_id', '=', runId)
    .orderBy('position')
    .execute();
  return rows.map(({ prediction }) => Prediction.parse(JSON.parse(prediction)));
}
