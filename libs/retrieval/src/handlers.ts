import {
  ragAddress,
  requireRole,
  ShirabeError,
  type Caller,
  type ragMessages,
  type Role,
} from '@shirabe/contracts';
import { findCollection, inTurn, requireWriter, type CollectionRow, type Database } from '@shirabe/database';
import type { Api } from '@shirabe/messaging';
import {
  checkModelName,
  createCollection,
  deleteCollection,
  patchCollection,
} from './collections/collections.ts';
import { describeCollection } from './collections/describe.ts';
import { deleteSource, listSources, putSource, reportSync } from './collections/sources.ts';
import { deleteDocument, deletionsAfter, withdrawnSources } from './documents/deletion.ts';
import { getDocument, getFile, listDocuments } from './documents/documents.ts';
import { changeSourceDocuments, listSourceDocuments, type SourceScope } from './documents/of-source.ts';
import { outlineOf } from './documents/outline.ts';
import { presentVersions } from './documents/present-versions.ts';
import { patchDocument } from './documents/patch.ts';
import { explainHandlers } from './explain/handlers.ts';
import { ragHealth } from './health.ts';
import { acceptUpload } from './ingestion/accept.ts';
import { cancelJob, retryJob } from './ingestion/job-control.ts';
import type { Rag } from './rag.ts';
import { searchHandlers } from './search/handlers.ts';
import type { Searcher } from './search/searcher.ts';
import { acceptReindex } from './upkeep/reindex.ts';

/** `wake` starts the jobs that a write has made necessary. */
export function ragHandlers(rag: Rag, searcher: Searcher, wake: () => void): Api<typeof ragMessages> {
  const { db, service } = rag;
  const scopeOf = (caller: Caller, { id }: CollectionRow) => ({ caller, service, collectionId: id });
  const open = async (caller: Caller, name: string) =>
    scopeOf(caller, await findCollection(db, caller, name));

  /** The access check and the write share a transaction. */
  async function write<Result>(
    caller: Caller,
    role: Role,
    name: string,
    change: (trx: Database, collection: CollectionRow) => Promise<Result>,
  ): Promise<Result> {
    requireRole(caller, role);
    const result = await inTurn(db, ragAddress(service), async (trx) => {
      const collection = await findCollection(trx, caller, name);
      requireWriter(caller, collection);
      if (collection.service !== service)
        throw new ShirabeError('conflict', `"${name}" has just moved to another service. Try again.`);
      return change(trx, collection);
    });
    wake();
    return result;
  }

  const writeSource = <Result>(
    caller: Caller,
    { collection, name: source }: { collection: string; name: string },
    change: (trx: Database, scope: SourceScope) => Promise<Result>,
  ) => write(caller, 'writer', collection, (trx, row) => change(trx, { caller, collection: row, source }));

  return {
    async createCollection(request, { caller }) {
      requireRole(caller, 'admin');
      checkModelName(rag, request);
      const collection = await inTurn(db, ragAddress(service), (trx) =>
        createCollection(trx, { ...request, service }),
      );
      return describeCollection(rag, caller, collection);
    },
    getCollection: async ({ collection }, { caller }) =>
      describeCollection(rag, caller, await findCollection(db, caller, collection)),
    async patchCollection({ collection, patch }, { caller }) {
      const patched = await write(caller, 'admin', collection, (trx, row) => {
        checkModelName(rag, patch);
        return patchCollection(trx, row, patch);
      });
      return describeCollection(rag, caller, patched);
    },
    async reindex({ collection, job_id }, { caller }) {
      await write(caller, 'admin', collection, (trx, row) => acceptReindex(trx, caller, row, job_id));
      return { job_id };
    },
    async deleteCollection({ collection }, { caller }) {
      await write(caller, 'admin', collection, deleteCollection);
      return {};
    },

    async ingest({ collection, upload_id }, { caller }) {
      await write(caller, 'writer', collection, (trx, row) => acceptUpload(trx, caller, row, upload_id));
      return { job_id: upload_id };
    },
    listDocuments: async ({ collection, ...page }, { caller }) =>
      listDocuments(db, await open(caller, collection), page),
    getDocument: async ({ collection, id }, { caller }) =>
      getDocument(db, await open(caller, collection), id),
    getFile: async ({ collection, id }, { caller }) => getFile(db, await open(caller, collection), id),
    patchDocument: ({ collection, id, patch }, { caller }) =>
      write(caller, 'writer', collection, async (trx, row) => {
        const scope = scopeOf(caller, row);
        await patchDocument(trx, scope, { collection: row, id, patch });
        // The new groups may leave out the caller, who could read it a moment ago.
        return getDocument(trx, { ...scope, caller: { ...caller, role: 'admin' } }, id);
      }),
    async deleteDocument({ collection, id }, { caller }) {
      await write(caller, 'writer', collection, (trx, row) => deleteDocument(trx, caller, row, id));
      return {};
    },

    async cancelJob({ collection, job_id }, { caller }) {
      await write(caller, 'writer', collection, (trx, row) => cancelJob(trx, caller, row, job_id));
      return {};
    },
    async retryJob({ collection, job_id }, { caller }) {
      await write(caller, 'writer', collection, (trx, row) => retryJob(trx, caller, row, job_id));
      return {};
    },

    putSource: ({ origin, ...source }, { caller }) =>
      writeSource(caller, source, (trx, scope) => putSource(trx, scope, origin)),
    async listSources({ collection, ...page }, { caller }) {
      requireRole(caller, 'writer');
      return listSources(db, { caller, collection: await findCollection(db, caller, collection) }, page);
    },
    reportSync: ({ report, ...source }, { caller }) =>
      writeSource(caller, source, (trx, scope) => reportSync(trx, scope, report)),
    async listSourceDocuments({ collection, name: source, ...page }, { caller }) {
      requireRole(caller, 'writer');
      const row = await findCollection(db, caller, collection);
      return listSourceDocuments(db, { caller, collection: row, source }, page);
    },
    async changeSourceDocuments({ changes, ...source }, { caller }) {
      await writeSource(caller, source, (trx, scope) => changeSourceDocuments(trx, scope, changes));
      return {};
    },
    async deleteSource(source, { caller }) {
      await writeSource(caller, source, deleteSource);
      return {};
    },

    ...searchHandlers(rag, searcher),
    ...explainHandlers(rag),
    outline: async ({ collection, id }, { caller }) => outlineOf(db, await open(caller, collection), id),

    withdrawn: ({ sources }, { caller }) => withdrawnSources(db, caller, sources),
    versions: ({ document_keys }, { caller }) => presentVersions(db, service, caller, document_keys),
    health(_, { caller }) {
      requireRole(caller, 'admin');
      return ragHealth(rag);
    },
    deletions({ after }, { caller }) {
      requireRole(caller, 'admin');
      return deletionsAfter(db, service, after);
    },
  };
}
