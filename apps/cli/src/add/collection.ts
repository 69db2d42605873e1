import { Collection, hasCode, ShirabeError } from '@shirabe/contracts';
import { path, type Client } from '../client/client.ts';

export interface CollectionOptions {
  description?: string;
  service?: string;
}

/** Gives the collection as it was, or nothing if it was made for this. */
export async function ensureCollection(
  client: Client,
  name: string,
  options: CollectionOptions,
): Promise<Collection | undefined> {
  const { description, service } = options;
  const route = path`/v1/collections/${name}`;
  const existing = await client.json(Collection, 'GET', route).catch((error: unknown) => {
    if (!hasCode(error, 'not_found')) throw error;
  });
  if (!existing) {
    // Another command may be making it at this moment.
    return client.send('POST', '/v1/collections', { name, description: description ?? '', service }).then(
      () => undefined,
      (error: unknown) => {
        if (!hasCode(error, 'already_exists')) throw error;
        return client.json(Collection, 'GET', route);
      },
    );
  }
  if (service && service !== existing.service) {
    throw new ShirabeError(
      'conflict',
      `"${name}" is held by the service ${existing.service}. Leave --service out, or choose another name.`,
    );
  }
  if (description !== undefined && description !== existing.description)
    await client.send('PATCH', route, { description });
  return existing;
}
