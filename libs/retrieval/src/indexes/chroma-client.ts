import { AdminClient, ChromaClient } from 'chromadb';
import { Refusal, type Address } from './remote-store.ts';

export interface ChromaAddress extends Address {
  tenant?: string;
  database?: string;
}

function scopeOf({ tenant, database }: ChromaAddress): { tenant: string; database: string } {
  return { tenant: tenant ?? 'default_tenant', database: database ?? 'default_database' };
}

/**
 * The package has no option for a path prefix, and its own fetch reports a timeout, a bad certificate and a
 * closed port in the same words. Both are set on its inner HTTP client, which is private.
 */
function pointAt<Client>(client: Client, { url, key }: Address, signal: AbortSignal): Client {
  const { origin, pathname } = new URL(url);
  (client as { apiClient: { setConfig(config: object): void } }).apiClient.setConfig({
    baseUrl: origin + pathname.replace(/\/$/, ''),
    // Chroma Cloud reads the first. Self-hosted Chroma has no keys, and a proxy before it may read either.
    headers: key ? { 'x-chroma-token': key, authorization: `Bearer ${key}` } : {},
    async fetch(request: Request) {
      const response = await fetch(request, { signal });
      if (response.ok) return response;
      const body = (await response.json().catch(() => undefined)) as { message?: string } | undefined;
      throw new Refusal(response.status, body?.message);
    },
  });
  return client;
}

/** A client for one operation, which `signal` ends. Making one costs nothing: connections are fetch's own. */
export function chromaClient(address: ChromaAddress, signal: AbortSignal): ChromaClient {
  return pointAt(new ChromaClient(scopeOf(address)), address, signal);
}

export async function checkDatabase(address: ChromaAddress, signal: AbortSignal): Promise<void> {
  const { tenant, database } = scopeOf(address);
  await pointAt(new AdminClient(), address, signal).getDatabase({ tenant, name: database });
}
