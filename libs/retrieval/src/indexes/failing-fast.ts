import type { VectorServer } from './vector-store.ts';

const SLOW_MS = 1000;

/** A server that has stopped replying costs one wait. Calls then fail at once, until it answers a check again. */
export function failingFast(server: VectorServer): VectorServer {
  let outage: { error: unknown; check?: Promise<unknown> } | undefined;

  async function guarded<Reply>(call: () => Promise<Reply>): Promise<Reply> {
    const known = outage;
    if (known) {
      known.check ??= server.describe().then(
        () => (outage = undefined),
        () => (known.check = undefined),
      );
      throw known.error;
    }
    const started = Date.now();
    try {
      return await call();
    } catch (error) {
      if (Date.now() - started > SLOW_MS) outage ??= { error };
      throw error;
    }
  }

  return {
    describe: () => server.describe(),
    open(name) {
      const store = server.open(name);
      return {
        create: (dimensions) => guarded(() => store.create(dimensions)),
        drop: () => guarded(() => store.drop()),
        upsert: (points) => guarded(() => store.upsert(points)),
        remove: (ids) => guarded(() => store.remove(ids)),
        count: () => guarded(() => store.count()),
        nearest: (vector, k, among) => guarded(() => store.nearest(vector, k, among)),
      };
    },
  };
}
