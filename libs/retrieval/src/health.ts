import { DEFAULT_EMBEDDING, messageOf, ragAddress, type Backlog, type PartHealth } from '@shirabe/contracts';
import { backlogOf } from '@shirabe/database';
import { modelHealth } from '@shirabe/models';
import { withTimeout } from 'es-toolkit';
import type { Rag } from './rag.ts';

/** Less than the gateway waits, so that a store that hangs is not taken for a service that is down. */
const STORE_WAIT_MS = 2000;

async function storeHealth({ vectors }: Rag): Promise<PartHealth> {
  const kind = 'vector_store';
  try {
    return { kind, status: 'ready', detail: await withTimeout(() => vectors.describe(), STORE_WAIT_MS) };
  } catch (error) {
    return { kind, status: 'unavailable', detail: messageOf(error) };
  }
}

export async function ragHealth(rag: Rag): Promise<{ parts: PartHealth[]; jobs: Backlog }> {
  return {
    parts: [
      await storeHealth(rag),
      modelHealth('embedding', rag.embedders.get(DEFAULT_EMBEDDING)),
      modelHealth('reranking', rag.reranker),
    ],
    jobs: await backlogOf(rag.db, ragAddress(rag.service)),
  };
}
