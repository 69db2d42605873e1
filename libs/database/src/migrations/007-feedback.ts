import type { CreateTableBuilder, Kysely } from 'kysely';

function withTexts(
  table: CreateTableBuilder<string, string>,
  names: string[],
): CreateTableBuilder<string, string> {
  return names.reduce((grown, name) => grown.addColumn(name, 'text', (column) => column.notNull()), table);
}

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  const feedback = schema
    .createTable('feedback')
    .addColumn('run_id', 'text', (column) =>
      column.notNull().primaryKey().references('runs.id').onDelete('cascade'),
    )
    .addColumn('correction', 'text');
  const sources = schema
    .createTable('feedback_sources')
    .addColumn('run_id', 'text', (column) =>
      column.notNull().references('feedback.run_id').onDelete('cascade'),
    )
    .addColumn('document_key', 'integer', (column) => column.notNull())
    .addColumn('version', 'integer', (column) => column.notNull());
  const statements = [
    withTexts(feedback, [
      'subject',
      'role',
      'caller_groups',
      'rating',
      'agent',
      'status',
      'question',
      'route',
      'created_at',
    ]),
    schema.createIndex('feedback_by_time').on('feedback').columns(['created_at', 'run_id']),
    schema.createIndex('feedback_by_subject').on('feedback').columns(['subject', 'created_at', 'run_id']),
    withTexts(sources, ['relation', 'service', 'collection', 'document_id']).addPrimaryKeyConstraint(
      'feedback_sources_key',
      ['run_id', 'relation', 'document_key', 'version'],
    ),
    schema.createIndex('feedback_sources_by_document').on('feedback_sources').column('document_key'),
    schema
      .createTable('feedback_cursors')
      .addColumn('service', 'text', (column) => column.notNull().primaryKey())
      .addColumn('sequence', 'integer', (column) => column.notNull()),
  ];
  for (const statement of statements) await statement.execute();
}
