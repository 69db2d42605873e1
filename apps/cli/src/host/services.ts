import type { Settings } from '@shirabe/contracts';

export const serviceNames = ['gateway', 'router-agent', 'research-rag', 'dev-rag', 'evaluator'] as const;

/** `rag` is one more RAG service, which is named when it is started. */
export type ServiceName = (typeof serviceNames)[number] | 'rag';

export const stores = ['qdrant', 'chroma', 'database'] as const;

export interface FurtherRag {
  name: string;
  description: string;
  store: (typeof stores)[number];
}

/** The settings of the one vector server that a service uses. Unset, its vectors stay in the database. */
export function vectorsOn(
  store: FurtherRag['store'],
  settings: Settings,
): Pick<Settings, 'qdrant' | 'chroma'> {
  return store === 'database' ? {} : { [store]: settings[store] };
}
