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
  ];
  for (const statement of statements) await statement.execute();
}
