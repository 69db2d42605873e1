import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Injectable, StreamableFile } from '@nestjs/common';
import { systemCaller, type JobAccepted } from '@shirabe/contracts';
import {
  discardUpload,
  FILE_PART_BYTES,
  findCollection,
  getJob,
  requireWriter,
  storeUpload,
  streamFile,
  type Database,
} from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import { create as contentDisposition } from 'content-disposition';
import type { FastifyRequest } from 'fastify';
import { recordRefusal } from '../audit/record.ts';
import { renewed } from '../http/call.ts';
import { Services } from '../services.ts';
import { readUpload, type Incoming } from './upload.ts';

const DOCUMENTS_AT_ONCE = 100;
const AUDITED_NAMES = 20;

/** Small documents share a transaction and a large one takes several, so that questions get their turn between. */
async function storeAll(db: Database, id: string, documents: Incoming[]): Promise<void> {
  const batch: (Incoming & { id: string; position: number })[] = [];
  for (const [position, document] of documents.entries()) {
    if (document.bytes.length > FILE_PART_BYTES) await storeUpload(db, { id, position, ...document });
    else batch.push({ id, position, ...document });
    const isFull =
      batch.length === DOCUMENTS_AT_ONCE ||
      batch.reduce((size, { bytes }) => size + bytes.length, 0) > FILE_PART_BYTES;
    if (!isFull && position < documents.length - 1) continue;
    await db.transaction().execute(async (trx) => {
      for (const upload of batch.splice(0)) await storeUpload(trx, upload);
    });
    await setImmediate();
  }
}

function summarise(documents: Incoming[]): Record<string, unknown> {
  const groups = new Set(documents.flatMap(({ fields }) => fields.groups ?? []));
  return {
    documents: documents.length,
    ids: documents.slice(0, AUDITED_NAMES).map(({ fields }) => fields.id),
    groups: documents.some(({ fields }) => fields.groups) ? [...groups].slice(0, AUDITED_NAMES) : undefined,
  };
}

@Injectable()
export class DocumentsService {
  constructor(private readonly services: Services) {}

  /** Stores the bytes, then hands the RAG service a reference to them: they would not fit in a message. */
  async ingest(collection: string, request: FastifyRequest, call: Call): Promise<JobAccepted> {
    const { db, audit } = this.services;
    requireWriter(call.caller, await findCollection(db, call.caller, collection));
    const documents = await readUpload(request);
    request.audited = summarise(documents);
    const id = randomUUID();
    try {
      await storeAll(db, id, documents);
      await this.services.inCollection('ingest', { collection, upload_id: id }, renewed(call));
    } finally {
      await discardUpload(db, id);
    }

    const { failures } = await getJob(db, systemCaller, id);
    const refused = new Set(failures.flatMap((failure) => (failure.code === 'not_found' ? failure.id : [])));
    if (refused.size > 0) {
      const isRefused = ({ fields }: Incoming): boolean => refused.has(fields.id);
      recordRefusal(
        audit,
        request,
        { status: 404, code: 'not_found' },
        summarise(documents.filter(isRefused)),
      );
      request.audited = summarise(documents.filter((document) => !isRefused(document)));
    }
    return { job_id: id };
  }

  /** Always a download, so that no browser runs what a document holds. */
  async original(collection: string, id: string, call: Call): Promise<StreamableFile> {
    const { file_id, file_name } = await this.services.inCollection('getFile', { collection, id }, call);
    return new StreamableFile(await streamFile(this.services.db, file_id), {
      type: file_name === null ? 'text/plain; charset=utf-8' : 'application/octet-stream',
      disposition: contentDisposition(basename(file_name ?? id)),
    });
  }
}
