import { sql, type ColumnDefinitionBuilder, type Kysely } from 'kysely';

type Schema = Kysely<unknown>['schema'];

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();
const primary = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().primaryKey();
const counter = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull().defaultTo(0);
/** Never reused, so a stored reference can't come to mean something else. */
const serial = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder =>
  column.primaryKey().autoIncrement();
const partOf = (parent: string) => (column: ColumnDefinitionBuilder) =>
  column.notNull().references(parent).onDelete('cascade');

function sharedTables(schema: Schema) {
  return [
    schema.createTable('files').addColumn('id', 'text', primary).addColumn('bytes', 'blob', required),
    schema
      .createTable('uploads')
      .addColumn('id', 'text', required)
      .addColumn('position', 'integer', required)
      .addColumn('file_id', 'text', required)
      .addColumn('digest', 'text', required)
      .addColumn('fields', 'text', required)
      .addColumn('created_at', 'text', required)
      .addPrimaryKeyConstraint('uploads_key', ['id', 'position']),
    schema
      .createTable('jobs')
      .addColumn('id', 'text', primary)
      .addColumn('owner', 'text', required)
      .addColumn('kind', 'text', required)
      .addColumn('status', 'text', required)
      .addColumn('payload', 'text', required)
      .addColumn('subject', 'text')
      .addColumn('collection', 'text')
      .addColumn('attempts', 'integer', counter)
      .addColumn('lease', 'text')
      .addColumn('due_at', 'bigint', required)
      .addColumn('total', 'integer', counter)
      .addColumn('completed', 'integer', counter)
      .addColumn('unchanged', 'integer', counter)
      .addColumn('error', 'text')
      .addColumn('created_at', 'text', required)
      .addColumn('finished_at', 'text'),
    schema.createIndex('jobs_due').on('jobs').columns(['owner', 'kind', 'status', 'due_at']),
    schema.createIndex('jobs_by_time').on('jobs').columns(['created_at', 'id']),
    schema
      .createTable('job_failures')
      .addColumn('key', 'integer', serial)
      .addColumn('job_id', 'text', partOf('jobs.id'))
      .addColumn('id', 'text', required)
      .addColumn('code', 'text', required)
      .addColumn('detail', 'text', required),
    schema.createIndex('job_failures_of_job').on('job_failures').column('job_id'),
  ];
}

function catalogueTables(schema: Schema) {
  return [
    schema.createTable('rag_services').addColumn('name', 'text', primary),
    schema
      .createTable('collections')
      .addColumn('id', 'integer', serial)
      .addColumn('name', 'text', required)
      .addColumn('service', 'text', (column) => column.notNull().references('rag_services.name'))
      .addColumn('description', 'text', required)
      .addColumn('created_at', 'text', required)
      .addColumn('deleted_at', 'text'),
    schema
      .createIndex('collections_by_name')
      .unique()
      .on('collections')
      .column('name')
      .where(sql.ref('deleted_at'), 'is', null),
    schema
      .createTable('collection_groups')
      .addColumn('collection_id', 'integer', partOf('collections.id'))
      .addColumn('name', 'text', required)
      .addPrimaryKeyConstraint('collection_groups_key', ['collection_id', 'name']),
    schema
      .createTable('sources')
      .addColumn('collection_id', 'integer', partOf('collections.id'))
      .addColumn('name', 'text', required)
      .addColumn('ref', 'text', required)
      .addColumn('last_success_at', 'text')
      .addColumn('last_error', 'text')
      .addPrimaryKeyConstraint('sources_key', ['collection_id', 'name']),
  ];
}

function documentTables(schema: Schema) {
  return [
    schema
      .createTable('documents')
      .addColumn('key', 'integer', serial)
      .addColumn('collection_id', 'integer', partOf('collections.id'))
      .addColumn('id', 'text', required)
      .addColumn('sequence', 'integer', required)
      .addColumn('version', 'integer', counter)
      .addColumn('erased_version', 'integer', counter)
      .addUniqueConstraint('documents_by_id', ['collection_id', 'id']),
    schema
      .createTable('document_groups')
      .addColumn('document_key', 'integer', partOf('documents.key'))
      .addColumn('name', 'text', required)
      .addPrimaryKeyConstraint('document_groups_key', ['document_key', 'name']),
    schema
      .createTable('versions')
      .addColumn('id', 'integer', serial)
      .addColumn('collection_id', 'integer', required)
      .addColumn('document_key', 'integer', partOf('documents.key'))
      .addColumn('sequence', 'integer', required)
      .addColumn('state', 'text', required)
      .addColumn('job_id', 'text', required)
      .addColumn('file_id', 'text', required)
      .addColumn('file_name', 'text')
      .addColumn('encoding', 'text')
      .addColumn('fingerprint', 'text')
      .addColumn('title', 'text')
      .addColumn('url', 'text')
      .addColumn('source', 'text')
      .addColumn('modified_at', 'text')
      .addColumn('metadata', 'text', required)
      .addColumn('created_at', 'text', required),
    schema.createIndex('versions_of_document').on('versions').columns(['document_key', 'state']),
    schema.createIndex('versions_of_collection').on('versions').columns(['collection_id', 'state']),
    schema.createIndex('versions_of_job').on('versions').columns(['job_id', 'state']),
    schema
      .createTable('version_groups')
      .addColumn('version_id', 'integer', partOf('versions.id'))
      .addColumn('name', 'text', required)
      .addPrimaryKeyConstraint('version_groups_key', ['version_id', 'name']),
    schema
      .createTable('version_texts')
      .addColumn('version_id', 'integer', (column) => partOf('versions.id')(column).primaryKey())
      .addColumn('text', 'text', required),
    schema
      .createTable('version_metadata')
      .addColumn('version_id', 'integer', partOf('versions.id'))
      .addColumn('key', 'text', required)
      .addColumn('value', 'text', required),
    schema.createIndex('version_metadata_by_key').on('version_metadata').columns(['version_id', 'key']),
    schema
      .createTable('deletions')
      .addColumn('sequence', 'integer', serial)
      .addColumn('service', 'text', required)
      .addColumn('document_key', 'integer', required)
      .addColumn('version', 'integer', required),
  ];
}

function passageTables(schema: Schema) {
  return [
    schema
      .createTable('passages')
      .addColumn('id', 'integer', serial)
      .addColumn('collection_id', 'integer', required)
      .addColumn('version_id', 'integer', partOf('versions.id'))
      .addColumn('position', 'integer', required)
      .addColumn('keyword_index_id', 'integer', counter)
      .addColumn('vector_index_id', 'integer', counter)
      .addColumn('text_hash', 'text', required)
      .addColumn('location', 'text', required)
      .addColumn('text', 'text', required)
      .addColumn('search_text', 'text', required)
      .addUniqueConstraint('passages_of_version', ['version_id', 'position']),
    schema
      .createIndex('passages_by_keyword_index')
      .on('passages')
      .columns(['collection_id', 'keyword_index_id']),
    schema
      .createIndex('passages_by_vector_index')
      .on('passages')
      .columns(['collection_id', 'vector_index_id']),
    schema.createIndex('passages_by_hash').on('passages').columns(['collection_id', 'text_hash']),
    schema
      .createTable('embeddings')
      .addColumn('collection_id', 'integer', partOf('collections.id'))
      .addColumn('text_hash', 'text', required)
      .addColumn('model', 'text', required)
      .addColumn('vector', 'blob', required)
      .addPrimaryKeyConstraint('embeddings_key', ['collection_id', 'text_hash', 'model']),
    schema
      .createTable('indexes')
      .addColumn('id', 'integer', serial)
      .addColumn('collection_id', 'integer', partOf('collections.id'))
      .addColumn('kind', 'text', required)
      .addColumn('made_by', 'text', required)
      .addColumn('dimensions', 'integer'),
  ];
}

function runTables(schema: Schema) {
  return [
    schema
      .createTable('threads')
      .addColumn('subject', 'text', required)
      .addColumn('id', 'text', required)
      .addColumn('created_at', 'text', required)
      .addPrimaryKeyConstraint('threads_key', ['subject', 'id']),
    schema
      .createTable('runs')
      .addColumn('id', 'text', primary)
      .addColumn('thread_id', 'text', required)
      .addColumn('turn', 'integer', required)
      .addColumn('subject', 'text', required)
      .addColumn('agent', 'text', required)
      .addColumn('status', 'text', required)
      .addColumn('trace_id', 'text', required)
      .addColumn('created_at', 'text', required)
      .addColumn('erased_at', 'text')
      .addColumn('outcome', 'text', required)
      .addColumn('brief', 'text', required)
      .addForeignKeyConstraint('runs_thread', ['subject', 'thread_id'], 'threads', ['subject', 'id'], (key) =>
        key.onDelete('cascade'),
      )
      .addUniqueConstraint('runs_of_thread', ['subject', 'thread_id', 'turn']),
    schema.createIndex('runs_of_subject').on('runs').columns(['subject', 'created_at', 'id']),
    schema
      .createTable('run_events')
      .addColumn('run_id', 'text', partOf('runs.id'))
      .addColumn('id', 'integer', required)
      .addColumn('event', 'text', required)
      .addColumn('data', 'text', required)
      .addPrimaryKeyConstraint('run_events_key', ['run_id', 'id']),
    schema
      .createTable('run_sources')
      .addColumn('run_id', 'text', partOf('runs.id'))
      .addColumn('service', 'text', required)
      .addColumn('document_key', 'integer', required)
      .addColumn('version', 'integer', required)
      .addPrimaryKeyConstraint('run_sources_key', ['run_id', 'document_key', 'version']),
    schema.createIndex('run_sources_by_document').on('run_sources').column('document_key'),
    schema
      .createTable('deletion_cursors')
      .addColumn('service', 'text', primary)
      .addColumn('sequence', 'integer', required),
    schema
      .createTable('checkpoints')
      .addColumn('run_id', 'text', required)
      .addColumn('namespace', 'text', required)
      .addColumn('id', 'text', required)
      .addColumn('parent_id', 'text')
      .addColumn('checkpoint', 'blob', required)
      .addColumn('metadata', 'blob', required)
      .addPrimaryKeyConstraint('checkpoints_key', ['run_id', 'namespace', 'id']),
    schema
      .createTable('checkpoint_writes')
      .addColumn('run_id', 'text', required)
      .addColumn('namespace', 'text', required)
      .addColumn('checkpoint_id', 'text', required)
      .addColumn('task_id', 'text', required)
      .addColumn('task_path', 'text', required)
      .addColumn('position', 'integer', required)
      .addColumn('channel', 'text', required)
      .addColumn('type', 'text', required)
      .addColumn('value', 'blob', required)
      .addPrimaryKeyConstraint('checkpoint_writes_key', [
        'run_id',
        'namespace',
        'checkpoint_id',
        'task_id',
        'position',
      ]),
  ];
}

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  for (const tables of [sharedTables, catalogueTables, documentTables, passageTables, runTables]) {
    for (const statement of tables(schema)) await statement.execute();
  }
}
