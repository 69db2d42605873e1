import { sql, type ColumnDefinitionBuilder, type Kysely } from 'kysely';

type Schema = Kysely<unknown>['schema'];

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const ofRun = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.notNull().references('runs.id').onDelete('cascade');

function columns(schema: Schema) {
  return [
    schema.alterTable('threads').addColumn('updated_at', 'text', (column) => column.notNull().defaultTo('')),
    schema.createIndex('threads_of_subject').on('threads').columns(['subject', 'updated_at', 'id']),
    schema.createIndex('threads_by_age').on('threads').column('updated_at'),
    schema.alterTable('runs').addColumn('pending', 'text'),
    schema.alterTable('runs').addColumn('prunable_since', 'text'),
    schema
      .createIndex('runs_to_prune')
      .on('runs')
      .column('prunable_since')
      .where('prunable_since', 'is not', null),
    schema.alterTable('checkpoints').addColumn('outcome', 'text'),
  ];
}

function tables(schema: Schema) {
  return [
    schema
      .createTable('actions')
      .addColumn('id', 'text', (column) => column.notNull().primaryKey())
      .addColumn('run_id', 'text', ofRun)
      .addColumn('key', 'text', required)
      .addColumn('position', 'integer', required)
      .addColumn('tool', 'text', required)
      .addColumn('destination', 'text', required)
      .addColumn('repeatable', 'integer', required)
      .addColumn('outcome_unknown', 'integer', required)
      .addColumn('state', 'text', required)
      .addColumn('decision', 'text')
      .addColumn('after_event', 'integer')
      .addColumn('input', 'text', required)
      .addColumn('result', 'text')
      .addUniqueConstraint('actions_of_run', ['run_id', 'position']),
    schema
      .createTable('run_heirs')
      .addColumn('heir_id', 'text', ofRun)
      .addColumn('run_id', 'text', ofRun)
      .addPrimaryKeyConstraint('run_heirs_key', ['heir_id', 'run_id']),
    schema.createIndex('heirs_of_run').on('run_heirs').column('run_id'),
    schema
      .createTable('unchecked_runs')
      .addColumn('id', 'text', (column) => column.notNull().primaryKey())
      .addColumn('run_id', 'text', required),
    schema
      .createTable('shared_turns')
      .addColumn('subject', 'text', required)
      .addColumn('thread_id', 'text', required)
      .addColumn('run_id', 'text', ofRun)
      .addPrimaryKeyConstraint('shared_turns_key', ['subject', 'thread_id', 'run_id'])
      .addForeignKeyConstraint(
        'shared_turns_thread',
        ['subject', 'thread_id'],
        'threads',
        ['subject', 'id'],
        (key) => key.onDelete('cascade'),
      ),
    schema.createIndex('shared_turns_of_run').on('shared_turns').column('run_id'),
  ];
}

export async function up(db: Kysely<unknown>): Promise<void> {
  for (const statement of [...columns(db.schema), ...tables(db.schema)]) await statement.execute();
  await sql`update threads set updated_at = coalesce((select max(created_at) from runs
    where runs.subject = threads.subject and runs.thread_id = threads.id), created_at)`.execute(db);
  await sql`update runs set prunable_since = created_at where status <> 'running'`.execute(db);
  // Any of them may have stored a passage after its document's purge.
  await sql`insert into unchecked_runs select distinct run_id, run_id from run_sources`.execute(db);
}
