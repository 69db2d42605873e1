import type { Kysely } from 'kysely';

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  const statements = [
    schema.alterTable('versions').addColumn('digest', 'text'),
    schema.alterTable('versions').addColumn('failure', 'text'),
    schema.alterTable('sources').addColumn('status', 'text', (column) => column.notNull().defaultTo('added')),
    schema.alterTable('sources').addColumn('due_at', 'text'),
  ];
  for (const statement of statements) await statement.execute();
}
