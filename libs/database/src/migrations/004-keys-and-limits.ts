import type { ColumnDefinitionBuilder, Kysely } from 'kysely';

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  const statements = [
    schema
      .createTable('api_keys')
      .addColumn('id', 'text', (column) => column.notNull().primaryKey())
      .addColumn('digest', 'text', (column) => column.notNull().unique())
      .addColumn('name', 'text', required)
      .addColumn('role', 'text', required)
      .addColumn('groups', 'text', required)
      .addColumn('subject', 'text', required)
      .addColumn('forwards_users', 'integer', required)
      .addColumn('expires_at', 'text')
      .addColumn('created_at', 'text', required),
    schema
      .createTable('tallies')
      .addColumn('subject', 'text', required)
      .addColumn('kind', 'text', required)
      .addColumn('ends_at', 'bigint', required)
      .addColumn('amount', 'integer', required)
      .addPrimaryKeyConstraint('tallies_key', ['subject', 'kind']),
    schema
      .createTable('audit_entries')
      .addColumn('id', 'text', (column) => column.notNull().primaryKey())
      .addColumn('created_at', 'text', required)
      .addColumn('kind', 'text', required)
      .addColumn('subject', 'text')
      .addColumn('key_id', 'text')
      .addColumn('address', 'text')
      .addColumn('action', 'text', required)
      .addColumn('status', 'integer', required)
      .addColumn('code', 'text')
      .addColumn('details', 'text', required)
      .addColumn('count', 'integer', required),
    schema.createIndex('audit_entries_by_time').on('audit_entries').columns(['created_at', 'id']),
    schema
      .alterTable('collections')
      .addColumn('writers', 'text', (column) => column.notNull().defaultTo('[]')),
    schema.alterTable('sources').addColumn('subject', 'text'),
  ];
  for (const statement of statements) await statement.execute();
}
