import type { Kysely } from 'kysely';

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  const statements = [
    schema
      .createTable('quiz_results')
      .addColumn('id', 'text', (column) => column.notNull().primaryKey())
      .addColumn('run_id', 'text', (column) => column.notNull().references('runs.id').onDelete('cascade'))
      .addColumn('subject', 'text', (column) => column.notNull())
      .addColumn('difficulty', 'text', (column) => column.notNull())
      .addColumn('chosen', 'text', (column) => column.notNull())
      .addColumn('score', 'integer', (column) => column.notNull())
      .addColumn('total', 'integer', (column) => column.notNull())
      .addColumn('token', 'text', (column) => column.unique())
      .addColumn('created_at', 'text', (column) => column.notNull()),
    schema.createIndex('quiz_results_of_run').on('quiz_results').column('run_id'),
    schema.createIndex('quiz_results_by_time').on('quiz_results').columns(['subject', 'created_at', 'id']),
  ];
  for (const statement of statements) await statement.execute();
}
