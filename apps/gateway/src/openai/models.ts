import { ShirabeError, toProblem, type Caller } from '@shirabe/contracts';
import { findCollections, type Database } from '@shirabe/database';
import { unixTime, type Model } from './protocol.ts';

const ALL = 'shirabe';

/** One model for all that the caller may read, and one for each collection of it. */
export async function listModels(db: Database, caller: Caller): Promise<Model[]> {
  const model = (id: string, description: string, created: number): Model => ({
    id,
    object: 'model',
    created,
    owned_by: 'shirabe',
    description,
  });
  const collections = (await findCollections(db, caller)).map(({ name, description, created_at }) =>
    model(`${ALL}/${name}`, description, unixTime(created_at)),
  );
  const first = collections.reduce(
    (time, { created }) => Math.min(time, created),
    collections[0]?.created ?? 0,
  );
  return [model(ALL, 'Cited answers from every collection that you may read.', first), ...collections];
}

export async function findModel(db: Database, caller: Caller, id: string): Promise<Model> {
  const found = (await listModels(db, caller)).find((model) => model.id === id.normalize('NFC'));
  if (found) return found;
  const detail = `There is no model "${id}". Use "${ALL}", or another that GET /v1/models lists.`;
  throw new ShirabeError({ ...toProblem(new ShirabeError('not_found', detail)), code: 'model_not_found' });
}

/** Those that the router may choose from; undefined is all. */
export function collectionsOf({ id }: Model): string[] | undefined {
  return id === ALL ? undefined : [id.slice(ALL.length + 1)];
}
