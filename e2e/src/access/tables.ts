import { join } from 'node:path';
import Sqlite from 'better-sqlite3';

/** Keyword indexes are read through their vocabularies. */
export function tablesHolding(home: string, word: string) {
  const db = new Sqlite(join(home, 'shirabe.db'), { readonly: true });
  const tables = db.prepare(
    "select name from pragma_table_list where type = 'table' or name like '%vocabulary'",
  );
  const holds = (table) => db.prepare(`select * from "${table}"`).raw().all().join().includes(word);
  try {
    return tables.pluck().all().filter(holds);
  } finally {
    db.close();
  }
}
