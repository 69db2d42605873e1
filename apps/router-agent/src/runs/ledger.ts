import type { Degradation, Pending } from '@shirabe/contracts';
import type { Database, Tables } from '@shirabe/database';
import type { Attempt, Ledger } from '../services/actions.ts';
import type { Journal } from './journal.ts';

function toAttempt({ repeatable, outcome_unknown, input, result, ...row }: Tables['actions']): Attempt {
  return {
    ...row,
    repeatable: repeatable === 1,
    outcome_unknown: outcome_unknown === 1,
    input: JSON.parse(input) as unknown,
    result: result === null ? undefined : (JSON.parse(result) as Attempt['result']),
  };
}

function actionsOf(db: Database, runId: string) {
  return db.selectFrom('actions').selectAll().where('run_id', '=', runId);
}

async function addAttempt(trx: Database, run_id: string, attempt: Attempt): Promise<void> {
  const { id, key, tool, destination, address_hash, state } = attempt;
  const last = await actionsOf(trx, run_id).orderBy('position', 'desc').limit(1).executeTakeFirst();
  await trx
    .updateTable('actions')
    .set({ state: 'settled' })
    .where('run_id', '=', run_id)
    .where('key', '=', key)
    .execute();
  await trx
    .insertInto('actions')
    .values({
      id,
      run_id,
      key,
      tool,
      destination,
      address_hash,
      state,
      position: (last?.position ?? 0) + 1,
      repeatable: Number(attempt.repeatable),
      outcome_unknown: Number(attempt.outcome_unknown),
      input: JSON.stringify(attempt.input ?? null),
    })
    .execute();
}

export function openLedger(db: Database, runId: string, journal: Journal): Ledger {
  return {
    runId,
    async last(key) {
      const row = await actionsOf(db, runId)
        .where('key', '=', key)
        .orderBy('position', 'desc')
        .executeTakeFirst();
      return row && toAttempt(row);
    },
    add: (attempt) => journal.commit((trx) => addAttempt(trx, runId, attempt)),
    async update(id, { state, result }) {
      const changes = { state, result: result ? JSON.stringify(result) : null };
      await journal.commit((trx) => trx.updateTable('actions').set(changes).where('id', '=', id).execute());
    },
  };
}

/** Puts to the run's owner each action that was sent, brought no reply, and would do harm if sent again. */
export async function askAgain(trx: Database, runId: string): Promise<void> {
  const rows = await actionsOf(trx, runId).where('state', '=', 'sent').where('repeatable', '=', 0).execute();
  for (const attempt of rows.map(toAttempt))
    await addAttempt(trx, runId, {
      ...attempt,
      id: crypto.randomUUID(),
      state: 'waiting',
      outcome_unknown: true,
    });
}

function effect(component: string, code: 'carried_out' | 'outcome_unknown'): Degradation {
  const detail =
    code === 'carried_out'
      ? `${component} was carried out before the run stopped.`
      : `${component} was sent and no reply was recorded. Check at its destination whether it was carried out.`;
  return { component, code, detail };
}

/** What the owner of a run that stopped short, or is withheld, must know before they ask for the same again. */
export async function effectsOf(db: Database, runId: string): Promise<Degradation[]> {
  const rows = await actionsOf(db, runId).where('repeatable', '=', 0).orderBy('position').execute();
  const latest = new Map(rows.map((row) => [row.key, toAttempt(row)]));
  return [...latest.values()].flatMap(({ tool, state, outcome_unknown, result }) => {
    if (result?.status === 'done') return effect(tool, 'carried_out');
    return state === 'sent' || outcome_unknown ? effect(tool, 'outcome_unknown') : [];
  });
}

/** The effects among a run's notes, in words that quote no tool's reply. */
export function plainEffects(degraded: Degradation[]): Degradation[] {
  return degraded.flatMap(({ component, code }) =>
    code === 'carried_out' || code === 'outcome_unknown' ? effect(component, code) : [],
  );
}

export async function firstPending(db: Database, runId: string): Promise<Pending | undefined> {
  const row = await actionsOf(db, runId)
    .where('state', '=', 'waiting')
    .orderBy('position')
    .executeTakeFirst();
  if (!row) return undefined;
  const { id, tool, input, destination, outcome_unknown } = toAttempt(row);
  const detail = outcome_unknown
    ? `The outcome of ${tool} is unknown: it was sent and no reply was recorded, so it may have been carried out. Check at the destination before you approve sending it again.`
    : `${tool} needs your approval. Nothing has been sent.`;
  return { id, tool, input, destination, outcome_unknown, detail };
}
