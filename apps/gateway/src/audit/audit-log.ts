import { randomUUID } from 'node:crypto';
import { requireRole, type AuditEntry, type AuditQuery, type Caller, type Page } from '@shirabe/contracts';
import {
  batches,
  inTurn,
  readTimeCursor,
  Repeater,
  timeKey,
  toPage,
  type Database,
  type Tables,
} from '@shirabe/database';
import type { Log } from '@shirabe/telemetry';
import { withoutKeys } from '../keys/keys.ts';

export type Happening = Omit<AuditEntry, 'id' | 'created_at' | 'kind' | 'count'>;
type Row = Tables['audit_entries'];

const FLUSH_MS = 1000;
/** Of one subject, or of all unknown callers together. Further refusals in that minute are only counted. */
const REFUSALS_A_MINUTE = 20;

function toRow(kind: Row['kind'], { action, details, ...happening }: Happening): Row {
  return {
    ...happening,
    id: randomUUID(),
    created_at: new Date().toISOString(),
    kind,
    action: withoutKeys(action).slice(0, 2000),
    details: withoutKeys(JSON.stringify(details)),
    count: kind === 'change' ? 1 : 0,
  };
}

/** A change is stored before it is acknowledged. Refusals cost their sender nothing, so they are gathered first. */
export class AuditLog {
  readonly #repeater: Repeater;
  readonly #unsaved = new Set<Row>();
  readonly #refusals = new Map<string | null, Map<string, Row>>();
  #minute = 0;

  constructor(
    private readonly db: Database,
    private readonly log: Log,
  ) {
    this.#repeater = new Repeater(() => this.#flush(), FLUSH_MS, log);
    this.#repeater.start();
  }

  /** The change has been made, so an entry that can't be stored now waits for the database. */
  async changed(happening: Happening): Promise<void> {
    const row = toRow('change', happening);
    await this.#save([row]).catch((error: unknown) => {
      this.#unsaved.add(row);
      this.log.warn({ err: error }, 'An audit entry waits for the database');
    });
  }

  refused(happening: Happening): void {
    const minute = Math.floor(Date.now() / 60_000);
    if (minute !== this.#minute) this.#refusals.clear();
    this.#minute = minute;
    const rows = this.#refusals.get(happening.subject) ?? new Map<string, Row>();
    this.#refusals.set(happening.subject, rows);

    const isItemised = rows.size < REFUSALS_A_MINUTE || rows.has(JSON.stringify(happening));
    const kept = isItemised
      ? happening
      : { ...happening, key_id: null, address: null, action: 'various', details: {} };
    const row = rows.get(JSON.stringify(kept)) ?? toRow('refusal', kept);
    rows.set(JSON.stringify(kept), row);
    row.count++;
    this.#unsaved.add(row);
  }

  async list(
    caller: Caller,
    { cursor, limit, kind, subject, since = '' }: AuditQuery,
  ): Promise<Page<AuditEntry>> {
    requireRole(caller, 'admin');
    await this.#flush();
    const before = readTimeCursor(cursor);
    const rows = await this.db
      .selectFrom('audit_entries')
      .selectAll()
      .where((eb) => eb.and({ kind, subject }))
      .where('created_at', '>=', since)
      .where((eb) => eb(eb.refTuple('created_at', 'id'), '<', eb.tuple(before.created_at, before.id)))
      .orderBy('created_at', 'desc')
      .orderBy('id', 'desc')
      .limit(limit + 1)
      .execute();
    const entries = rows.map((row) => ({
      ...row,
      details: JSON.parse(row.details) as AuditEntry['details'],
    }));
    return toPage(entries, limit, timeKey);
  }

  async close(): Promise<void> {
    await this.#repeater.stop();
    await this.#flush().catch((error: unknown) => this.log.error({ err: error }, 'Audit entries were lost'));
  }

  async #flush(): Promise<void> {
    for (const batch of batches([...this.#unsaved])) {
      const counts = batch.map(({ count }) => count);
      await this.#save(batch);
      for (const [at, row] of batch.entries()) if (row.count === counts[at]) this.#unsaved.delete(row);
    }
  }

  async #save(rows: Row[]): Promise<void> {
    await inTurn(this.db, 'audit', (trx) =>
      trx
        .insertInto('audit_entries')
        .values(rows)
        .onConflict((conflict) =>
          conflict
            .column('id')
            .doUpdateSet((eb) => ({ count: eb.ref('excluded.count') }))
            .whereRef('audit_entries.count', '<', 'excluded.count'),
        )
        .execute(),
    );
  }
}
