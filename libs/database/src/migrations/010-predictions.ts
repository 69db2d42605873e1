import type { CreateTableBuilder, Kysely } from 'kysely';

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  const predictions = (name: string, owner: string): CreateTableBuilder<string, string> =>
    schema
      .createTable(name)
      .addColumn('run_id', 'text', (column) => column.notNull().references(owner).onDelete('cascade'))
      .addColumn('position', 'integer', (column) => column.notNull())
      .addColumn('prediction', 'text', (column) => column.notNull())
      .addPrimaryKeyConstraint(`${name}_key`, ['run_id', 'position']);
  const statements = [
    predictions('run_predictions', 'runs.id'),
    predictions('feedback_predictions', 'feedback.run_id').addColumn('sound', 'integer', (column) =>
      column.notNull(),
    ),
    schema.alterTable('feedback').addColumn('shared', 'integer', (column) => column.notNull().defaultTo(0)),
    schema.createIndex('runs_by_status').on('runs').columns(['status', 'created_at', 'id']),
  ];
  for (const statement of statements) await statement.execute();
}
