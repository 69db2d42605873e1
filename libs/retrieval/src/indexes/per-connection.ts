import type { Database } from '@shirabe/database';

/** Gives each open database a value of its own, which its transactions share. */
export function perConnection<Value>(make: () => Value): (db: Database) => Value {
  const values = new WeakMap<object, Value>();
  return (db) => {
    const { adapter } = db.getExecutor();
    const value = values.get(adapter) ?? make();
    values.set(adapter, value);
    return value;
  };
}
