import type { DynamicModule } from '@nestjs/common';
import type { Settings } from '@shirabe/contracts';
import { ragServices, type Database } from '@shirabe/database';
import type { RagOptions } from '@shirabe/retrieval';
import { vectorsOn, type FurtherRag, type ServiceName } from './services.ts';

type Load = (options: Omit<RagOptions, 'vectors'>) => Promise<DynamicModule>;

/** Without NATS nothing else can host the further services that a database knows of, as a cluster's backup may. */
async function orphansIn(db: Database, { natsUrl }: Settings): Promise<FurtherRag[]> {
  const known = natsUrl ? [] : await ragServices(db);
  return known
    .filter((name) => name !== 'research' && name !== 'development')
    .map((name) => ({ name, description: '', store: 'database' }));
}

/** The RAG services to host, by the names that they log under. */
export async function ragModules(
  db: Database,
  settings: Settings,
  names: readonly ServiceName[],
  rag?: FurtherRag,
): Promise<[string, Load][]> {
  const modules: [string, Load][] = [];
  const add = (
    name: string,
    store: FurtherRag['store'],
    load: (options: RagOptions) => Promise<DynamicModule>,
  ) => modules.push([name, (options) => load({ ...options, vectors: vectorsOn(store, settings) })]);

  if (names.includes('research-rag'))
    add('research-rag', 'qdrant', async (options) =>
      (await import('@shirabe/research-rag')).ResearchRagModule.register(options),
    );
  if (names.includes('dev-rag'))
    add('dev-rag', 'chroma', async (options) =>
      (await import('@shirabe/dev-rag')).DevRagModule.register(options),
    );
  for (const { name, description, store } of rag ? [rag] : await orphansIn(db, settings))
    add(`${name}-rag`, store, async (options) =>
      (await import('@shirabe/retrieval')).RagModule.register({ service: name, description }, options),
    );
  return modules;
}
