import { adminCaller, type Quota, type QuotaSettings } from '@shirabe/contracts';
import { currentTrace, type Log } from '@shirabe/telemetry';
import { sql } from 'kysely';
import { batches } from './batches.ts';
import { Repeater } from './jobs/repeater.ts';
import type { Database, Tables } from './tables.ts';
import { inTurn } from './transactions.ts';

type Kind = Tables['tallies']['kind'];

const PERIOD_MS = { requests: 60_000, tokens: 86_400_000 };
const FLUSH_MS = 1000;
/** The share of a limit that a replica may count without telling the others. */
const UNTOLD_SHARE = 0.05;

function periodEnd(kind: Kind): number {
  return (Math.floor(Date.now() / PERIOD_MS[kind]) + 1) * PERIOD_MS[kind];
}

export function secondsUntilReset(kind: Kind): number {
  return Math.ceil((periodEnd(kind) - Date.now()) / 1000);
}

/** The admin key has no limits unless it is named, so that the operator is never locked out by a default. */
export function quotaOf({ subjects, ...usual }: QuotaSettings, subject: string): Quota {
  const base = subject === adminCaller.subject ? { requests_per_minute: null, tokens_per_day: null } : usual;
  return { ...base, ...(Object.hasOwn(subjects, subject) && subjects[subject]) };
}

export async function tokensToday(db: Database, subject: string): Promise<number> {
  const row = await db
    .selectFrom('tallies')
    .select('amount')
    .where('subject', '=', subject)
    .where('kind', '=', 'tokens')
    .where('ends_at', '>', Date.now())
    .executeTakeFirst();
  return row?.amount ?? 0;
}

/**
 * What each subject has used in the present period, over all replicas. Counts gather in memory and are written
 * together, as a synced write would cost more than most requests do.
 */
export class Tally {
  readonly #db: Database;
  readonly #kind: Kind;
  readonly #repeater: Repeater;
  #endsAt = 0;
  #counts = new Map<string, { total: number; untold: number }>();
  #flushed: Promise<unknown> = Promise.resolve();

  constructor(db: Database, kind: Kind, log: Log) {
    this.#db = db;
    this.#kind = kind;
    this.#repeater = new Repeater(() => this.#flush(), FLUSH_MS, log);
    this.#repeater.start();
  }

  /** As far as this replica has heard. */
  total(subject: string): number {
    return this.#countOf(subject).total;
  }

  /** Gives the new total. */
  async add(subject: string, amount: number, limit: number | null): Promise<number> {
    const count = this.#countOf(subject);
    count.total += amount;
    count.untold += amount;
    if (limit !== null && count.untold >= limit * UNTOLD_SHARE) await this.#flush();
    return count.total;
  }

  async close(): Promise<void> {
    await this.#repeater.stop();
    // A database that is down must not hold up the shutdown.
    await this.#flush().catch(() => undefined);
  }

  #countOf(subject: string) {
    if (Date.now() >= this.#endsAt) {
      this.#endsAt = periodEnd(this.#kind);
      this.#counts = new Map();
    }
    const count = this.#counts.get(subject) ?? { total: 0, untold: 0 };
    this.#counts.set(subject, count);
    return count;
  }

  #flush(): Promise<void> {
    const flushing = this.#flushed.then(() => this.#write());
    this.#flushed = flushing.catch(() => undefined);
    return flushing;
  }

  async #write(): Promise<void> {
    const counts = this.#counts;
    const rows = [...counts]
      .filter(([, { untold }]) => untold > 0)
      .map(([subject, { untold }]) => ({ subject, kind: this.#kind, ends_at: this.#endsAt, amount: untold }));
    for (const batch of batches(rows)) {
      const totals = await inTurn(this.#db, 'tallies', (trx) => addToTallies(trx, batch));
      for (const { subject, amount } of batch) {
        const count = counts.get(subject);
        if (!count) continue;
        count.untold -= amount;
        count.total = (totals.get(subject) ?? 0) + count.untold;
      }
    }
  }
}

/** A subject has one row of each kind, which a later period starts again and an earlier one leaves alone. */
async function addToTallies(db: Database, rows: Tables['tallies'][]): Promise<Map<string, number>> {
  const totals = await db
    .insertInto('tallies')
    .values(rows)
    .onConflict((conflict) =>
      conflict
        .columns(['subject', 'kind'])
        .doUpdateSet({
          amount: sql`excluded.amount + case when tallies.ends_at = excluded.ends_at then tallies.amount else 0 end`,
          ends_at: sql`excluded.ends_at`,
        })
        .whereRef('tallies.ends_at', '<=', 'excluded.ends_at'),
    )
    .returning(['subject', 'amount'])
    .execute();
  return new Map(totals.map(({ subject, amount }) => [subject, amount]));
}

export interface TokenMeter {
  /** Counts a chat request's tokens against the caller whose request led to it, in whichever service. */
  spend: (tokens: number) => void;
  close(): Promise<void>;
}

export function startTokenMeter(db: Database, quotas: QuotaSettings, log: Log): TokenMeter {
  const tally = new Tally(db, 'tokens', log);
  return {
    spend(tokens) {
      const subject = currentTrace()?.subject;
      if (subject === undefined) return;
      // What could not be written stays counted, and the next flush logs why.
      tally.add(subject, tokens, quotaOf(quotas, subject).tokens_per_day).catch(() => undefined);
    },
    close: () => tally.close(),
  };
}
