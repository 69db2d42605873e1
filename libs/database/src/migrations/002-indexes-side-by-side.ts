import { sql, type Kysely } from 'kysely';

/** Each index lists the passages that it lacks, so that several of a kind can be kept up at once. */
async function addBacklog(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  await schema
    .createTable('index_backlog')
    .addColumn('index_id', 'integer', (column) =>
      column.notNull().references('indexes.id').onDelete('cascade'),
    )
    .addColumn('passage_id', 'integer', (column) =>
      column.notNull().references('passages.id').onDelete('cascade'),
    )
    .addColumn('version_id', 'integer', (column) => column.notNull())
    .addPrimaryKeyConstraint('index_backlog_key', ['index_id', 'passage_id'])
    .execute();
  await schema.createIndex('index_backlog_by_passage').on('index_backlog').column('passage_id').execute();
  await schema
    .createIndex('index_backlog_by_version')
    .on('index_backlog')
    .columns(['index_id', 'version_id', 'passage_id'])
    .execute();

  for (const kind of ['keyword', 'vector']) {
    const marker = `${kind}_index_id`;
    await sql`insert into index_backlog (index_id, passage_id, version_id)
      select indexes.id, passages.id, passages.version_id
      from indexes join passages on passages.collection_id = indexes.collection_id
      where indexes.kind = ${kind} and ${sql.ref(`passages.${marker}`)} <> indexes.id`.execute(db);
    await schema.dropIndex(`passages_by_${kind}_index`).execute();
    await schema.alterTable('passages').dropColumn(marker).execute();
  }
}

export async function up(db: Kysely<unknown>): Promise<void> {
  await addBacklog(db);
  const { schema } = db;
  const indexes = schema.alterTable('indexes');
  const statements = [
    indexes.addColumn('store', 'text', (column) => column.notNull().defaultTo('database')),
    indexes.addColumn('name', 'text', (column) => column.notNull().defaultTo('')),
    indexes.addColumn('embedding_model', 'text', (column) => column.notNull().defaultTo('default')),
    indexes.addColumn('fingerprint', 'blob'),
    indexes.addColumn('used_at', 'bigint', (column) => column.notNull().defaultTo(0)),
    schema
      .alterTable('collections')
      .addColumn('embedding_model', 'text', (column) => column.notNull().defaultTo('default')),
    schema.alterTable('collections').addColumn('encoding', 'text'),
    schema
      .createTable('job_warnings')
      .addColumn('key', 'integer', (column) => column.primaryKey().autoIncrement())
      .addColumn('job_id', 'text', (column) => column.notNull().references('jobs.id').onDelete('cascade'))
      .addColumn('id', 'text', (column) => column.notNull())
      .addColumn('code', 'text', (column) => column.notNull())
      .addColumn('detail', 'text', (column) => column.notNull()),
    schema.createIndex('job_warnings_of_job').on('job_warnings').column('job_id'),
    // A metadata key may be longer than PostgreSQL can index.
    schema.dropIndex('version_metadata_by_key'),
    schema.createIndex('version_metadata_of_version').on('version_metadata').column('version_id'),
  ];
  for (const statement of statements) await statement.execute();
}
