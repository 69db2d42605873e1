import { ShirabeError, type ragMessages, type routerMessages, type Source } from '@shirabe/contracts';
import { findCollection, type Database, type Tables } from '@shirabe/database';
import type { Api, Call } from '@shirabe/messaging';

/** The evaluator's tables, and the services that know about runs and documents. */
export interface Reach {
  db: Database;
  router: Api<typeof routerMessages>;
  rag: (service: string) => Api<typeof ragMessages>;
}

export type FeedbackSource = Tables['feedback_sources'];
type DocumentName = Pick<FeedbackSource, 'collection' | 'document_id'>;

/** A document's key and present version. One that the caller may not read does not exist. */
export async function locate(
  { db, rag }: Reach,
  { collection, document_id }: DocumentName,
  call: Call,
): Promise<Source & DocumentName> {
  const { service } = await findCollection(db, call.caller, collection);
  const ids = await rag(service).outline({ collection, id: document_id }, call);
  const [passage] = await rag(service).passages({ ids: ids.slice(0, 1) }, call);
  if (!passage) throw new ShirabeError('conflict', `"${document_id}" has just changed. Try again.`);
  return { service, document_key: passage.document_key, version: passage.version, collection, document_id };
}

/** The runs whose feedback rests on a document that the caller may no longer read. It fails if that can't be checked. */
export async function withdrawnAmong(
  { rag }: Reach,
  all: FeedbackSource[],
  call: Call,
): Promise<Set<string>> {
  const runIds = new Set<string>();
  for (const [service, rows] of Map.groupBy(all, (row) => row.service)) {
    const byVersion = Map.groupBy(rows, ({ document_key, version }) => `${document_key}@${version}`);
    const sources = [...byVersion.values()].flatMap((same) =>
      same.slice(0, 1).map(({ document_key, version }) => ({ service, document_key, version })),
    );
    for (const { document_key, version } of await rag(service).withdrawn({ sources }, call))
      for (const { run_id } of byVersion.get(`${document_key}@${version}`) ?? []) runIds.add(run_id);
  }
  return runIds;
}

/** By key, for those of the documents that the caller may read. */
export async function presentVersions(
  { rag }: Reach,
  sources: FeedbackSource[],
  call: Call,
): Promise<Map<number, number>> {
  const versions = new Map<number, number>();
  for (const [service, own] of Map.groupBy(sources, (source) => source.service)) {
    const document_keys = [...new Set(own.map(({ document_key }) => document_key))];
    for (const { document_key, version } of await rag(service).versions({ document_keys }, call))
      versions.set(document_key, version);
  }
  return versions;
}
