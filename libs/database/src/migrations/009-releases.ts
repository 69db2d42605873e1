import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const primary = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().primaryKey();

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  const statements = [
    schema
      .createTable('releases')
      .addColumn('id', 'text', primary)
      .addColumn('number', 'integer', (column) => column.unique())
      .addColumn('passed', 'integer', required)
      .addColumn('verdict', 'text', required)
      .addColumn('evidence', 'text', required)
      .addColumn('size', 'integer', required)
      .addColumn('created_at', 'text', required),
    schema
      .createTable('release_changes')
      .addColumn('release_id', 'text', (column) =>
        column.notNull().references('releases.id').onDelete('cascade'),
      )
      .addColumn('position', 'integer', required)
      .addColumn('learner', 'text', required)
      .addColumn('kind', 'text', required)
      .addColumn('change', 'text', required)
      .addColumn('subject', 'text')
      .addColumn('collection_id', 'integer')
      .addColumn('wording', 'text')
      .addColumn('vector', 'blob')
      .addPrimaryKeyConstraint('release_changes_key', ['release_id', 'position']),
    schema
      .createIndex('release_changes_by_kind')
      .on('release_changes')
      .columns(['kind', 'release_id', 'collection_id']),
    schema
      .createTable('release_sources')
      .addColumn('release_id', 'text', required)
      .addColumn('position', 'integer', required)
      .addColumn('place', 'integer', required)
      .addColumn('run_id', 'text', (column) => column.references('feedback.run_id').onDelete('set null'))
      .addPrimaryKeyConstraint('release_sources_key', ['release_id', 'position', 'place'])
      .addForeignKeyConstraint(
        'release_sources_change',
        ['release_id', 'position'],
        'release_changes',
        ['release_id', 'position'],
        (key) => key.onDelete('cascade'),
      ),
    schema.createIndex('release_sources_by_run').on('release_sources').column('run_id'),
    schema
      .createTable('activations')
      .addColumn('sequence', 'integer', primary)
      .addColumn('release_id', 'text', required)
      .addColumn('back_to', 'integer')
      .addColumn('subject', 'text', required)
      .addColumn('created_at', 'text', required),
    schema
      .createTable('optimizations')
      .addColumn('job_id', 'text', primary)
      .addColumn('activate', 'integer', required)
      .addColumn('budget', 'integer', required)
      .addColumn('model_calls', 'integer', required)
      .addColumn('outcome', 'text')
      .addColumn('detail', 'text')
      .addColumn('release_id', 'text')
      .addColumn('created_at', 'text', required),
    schema
      .createTable('feedback_uses')
      .addColumn('run_id', 'text', (column) => primary(column).references('runs.id').onDelete('cascade'))
      .addColumn('spent', 'integer', required),
  ];
  for (const statement of statements) await statement.execute();
}
