/** Rows for one statement: few enough for SQL's limit on parameters, and to leave the event loop soon. */
const ROWS = 500;

export function batches<Item>(items: readonly Item[], size = ROWS): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) =>
    items.slice(at * size, (at + 1) * size),
  );
}
