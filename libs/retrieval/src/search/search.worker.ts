import { workerData } from 'node:worker_threads';
import { openSqlite, type Database } from '@shirabe/database';
import { worker } from 'workerpool';
import { probe, search } from './search.ts';
import { spell } from './spelling.ts';

const db = openSqlite(String(workerData), { readonly: true });

/** One snapshot for a whole search, so a document that is replaced meanwhile is found in one version or the other. */
function inSnapshot<Request, Reply>(read: (snapshot: Database, request: Request) => Promise<Reply>) {
  return (request: Request) => db.transaction().execute((snapshot) => read(snapshot, request));
}

const tasks = { search: inSnapshot(search), probe: inSnapshot(probe), spell: inSnapshot(spell) };
export type SearchTasks = typeof tasks;

worker(tasks, { onTerminate: () => db.destroy() });
