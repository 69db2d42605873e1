import { join } from 'node:path';
import Sqlite from 'better-sqlite3';

export function inDatabase(home: string, read) {
  const db = new Sqlite(join(home, 'shirabe.db'), { readonly: true });
  try {
    return read(db);
  } finally {
    db.close();
  }
}

/** Every table, with the keyword indexes read through their vocabularies. */
export function tablesHolding(home: string, word: string) {
  return inDatabase(home, (db) =>
    db
      .prepare("select name from pragma_table_list where type = 'table' or name like '%vocabulary'")
      .pluck()
      .all()
      .filter((table) =>
        db
          .prepare(`select * from "${table}"`)
          .raw()
          .all()
          .flat()
          .some((value) => String(value).includes(word)),
      ),
  );
}
