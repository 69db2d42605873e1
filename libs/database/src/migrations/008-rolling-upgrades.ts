import { sql, type Kysely } from 'kysely';

// Null means "still to do", so that what the release before writes during an upgrade is found too.

export async function up(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  const statements = [
    schema.dropIndex('runs_to_prune'),
    schema.alterTable('runs').renameColumn('prunable_since', 'ended_at'),
    schema.alterTable('runs').addColumn('pruned_at', 'text'),
    schema.alterTable('runs').addColumn('cleared_at', 'text'),
    schema
      .createIndex('runs_to_prune')
      .on('runs')
      .column('created_at')
      .where(sql.ref('pruned_at'), 'is', null),
    schema
      .createIndex('runs_to_clear')
      .on('runs')
      .column('erased_at')
      .where('erased_at', 'is not', null)
      .where(sql.ref('cleared_at'), 'is', null),
    schema
      .alterTable('actions')
      .addColumn('address_hash', 'text', (column) => column.notNull().defaultTo('')),
    schema.createIndex('runs_by_time').on('runs').columns(['agent', 'created_at', 'status', 'ended_at']),
  ];
  for (const statement of statements) await statement.execute();
  await sql`update runs set cleared_at = erased_at where erased_at is not null`.execute(db);
}
