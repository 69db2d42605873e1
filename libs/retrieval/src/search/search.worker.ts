import { ShirabeError, toProblem, type Problem } from '@shirabe/contracts';
import { inSnapshot, openDatabase, type Database, type DatabaseAddress } from '@shirabe/database';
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

/** One snapshot for a whole search, so a document that is replaced meanwhile is found in one version or the other. */
function task<Request, Reply>(read: (snapshot: Database, request: Request) => Promise<Reply>) {
  return async (request: Request): Promise<Outcome<Reply>> => {
    try {
      return { reply: await inSnapshot(db, (snapshot) => read(snapshot, request)) };
    } catch (error) {
      if (error instanceof ShirabeError) return { problem: toProblem(error) };
      throw error;
    }
  };
}

export const search = task((snapshot, request: searches.Search) =>
  searchLearned(snapshot, request, (wider) => searches.search(snapshot, stores, wider)),
);
export const probe = task((snapshot, request: searches.Lookup) => searches.probe(snapshot, request, stores));
export const spell = task(spelling.spell);

export function close(): Promise<void> {
  return db.destroy();
}
