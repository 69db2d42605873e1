import { ShirabeError, toProblem, type Problem } from '@shirabe/contracts';
import { inSnapshot, openDatabase, type DatabaseAddress } from '@shirabe/database';
import { Piscina } from 'piscina';
import { openVectorStores, type VectorSettings } from '../indexes/stores.ts';
import { searchLearned } from '../learned/promotion.ts';
import * as searches from './search.ts';
import * as spelling from './spelling.ts';

export interface SearchWorkerData extends DatabaseAddress {
  vectors?: VectorSettings;
}

/** An error would lose its code on the way out of the thread. */
export type Outcome<Reply> = { reply: Reply } | { problem: Problem };

const settings = Piscina.workerData as SearchWorkerData;
const db = openDatabase(settings, { readonly: true });
const stores = await openVectorStores(settings.vectors);

function task<Request, Reply>(read: (request: Request) => Promise<Reply>) {
  return async (request: Request): Promise<Outcome<Reply>> => {
    try {
      return { reply: await read(request) };
    } catch (error) {
      if (error instanceof ShirabeError) return { problem: toProblem(error) };
      throw error;
    }
  };
}

// One snapshot for each collection, so a document that is replaced meanwhile is found in one version or the other.

export const search = task((request: searches.Search) =>
  inSnapshot(db, (snapshot) =>
    searchLearned(snapshot, request, (wider) => searches.search(snapshot, stores, wider)),
  ),
);
export const probe = task((lookups: searches.Lookup[]) =>
  Promise.all(
    lookups.map((lookup) => inSnapshot(db, (snapshot) => searches.probe(snapshot, lookup, stores))),
  ),
);
export const spell = task((requests: spelling.Misspelt[]) =>
  Promise.all(requests.map((request) => inSnapshot(db, (snapshot) => spelling.spell(snapshot, request)))),
);

export function close(): Promise<void> {
  return db.destroy();
}
