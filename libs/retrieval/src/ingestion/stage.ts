import { parse as parsePath } from 'node:path';
import { hasCode, ShirabeError, type Metadata } from '@shirabe/contracts';
import {
  batches,
  DatabaseUnavailable,
  readFile,
  recordProgress,
  type Database,
  type LeasedJob,
} from '@shirabe/database';
import { setMetadata } from '../documents/attributes.ts';
import { queueVersion } from '../indexes/backlog.ts';
import { modelState } from '../indexes/choice.ts';
import { loadCollection } from '../indexes/fill.ts';
import type { Rag } from '../rag.ts';
import type { Parsed } from './parser.worker.ts';
import { shelveWrites } from './shelf.ts';

export interface PendingVersion {
  id: number;
  collection_id: number;
  document_id: string;
  file_id: string;
  file_name: string | null;
  encoding: string | null;
  title: string | null;
}

/** The default model's window, for passages that are cut while no model can be had. */
const FALLBACK_TOKENS = 254;

/** Stores a pending version's text and passages beside the current one's. A document that can't be read fails alone. */
export async function stageVersion(rag: Rag, job: LeasedJob, version: PendingVersion): Promise<void> {
  const staged = rag.db.selectFrom('version_texts').select('version_id').where('version_id', '=', version.id);
  if (await staged.executeTakeFirst()) return;

  /** A later write or a delete may retire the version at any time, and then nothing more is written for it. */
  const whilePending = (write: (trx: Database, metadata: Metadata) => Promise<unknown>) =>
    job.commit(async (trx) => {
      const row = await trx
        .selectFrom('versions')
        .select('metadata')
        .where('id', '=', version.id)
        .where('state', '=', 'pending')
        .executeTakeFirst();
      if (row) await write(trx, JSON.parse(row.metadata) as Metadata);
    });

  let parsed: Parsed;
  try {
    parsed = await parseVersion(rag, version, job.signal);
  } catch (error) {
    if (!(error instanceof ShirabeError) || error instanceof DatabaseUnavailable) throw error;
    const code = hasCode(error, 'internal') ? 'unreadable_document' : error.code;
    const failure = { id: version.document_id, code, detail: error.message };
    await whilePending(async (trx) => {
      await shelveWrites(trx, job.id, { versionId: version.id, failure });
      await recordProgress(trx, job.id, { failures: [failure] });
    });
    return;
  }

  const rows = parsed.passages.map(({ text, location, searchText, hash }, position) => ({
    collection_id: version.collection_id,
    version_id: version.id,
    position,
    text_hash: hash,
    location: JSON.stringify(location),
    text,
    search_text: searchText,
  }));
  const parts = batches(rows);
  for (const [at, part] of parts.entries()) {
    await whilePending(async (trx, given) => {
      if (at === 0) await trx.deleteFrom('passages').where('version_id', '=', version.id).execute();
      await trx.insertInto('passages').values(part).execute();
      if (at < parts.length - 1) return;
      await queueVersion(trx, version.id);
      // The text goes last: it marks the version as staged.
      await trx.insertInto('version_texts').values({ version_id: version.id, text: parsed.text }).execute();
      // An id stands in for a missing title when it is read. Stored, a retry would index the text under it.
      if (parsed.title !== version.document_id)
        await trx.updateTable('versions').set({ title: parsed.title }).where('id', '=', version.id).execute();
      await setMetadata(trx, version.id, { ...parsed.metadata, ...given });
      const warnings = parsed.warnings.map((warning) => ({ id: version.document_id, ...warning }));
      if (warnings.length > 0) await recordProgress(trx, job.id, { warnings });
    });
  }
}

async function parseVersion(rag: Rag, version: PendingVersion, signal: AbortSignal): Promise<Parsed> {
  const { db, parser } = rag;
  const state = modelState(rag, await loadCollection(db, version.collection_id));
  const parsed = await parser.parse(
    {
      bytes: await readFile(db, version.file_id),
      fileName: version.file_name,
      encoding: version.encoding,
      title: version.title,
      fallbackTitle: version.file_name === null ? version.document_id : parsePath(version.file_name).name,
      window:
        state.status === 'ready'
          ? { maxTokens: state.model.maxTokens, tokenizer: state.model.tokenizer }
          : { maxTokens: FALLBACK_TOKENS },
    },
    signal,
  );
  if (parsed.passages.length === 0)
    throw new ShirabeError('empty_document', 'It holds no text. Add some, or leave it out.');
  return parsed;
}
