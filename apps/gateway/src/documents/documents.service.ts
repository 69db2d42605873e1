import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { Injectable, StreamableFile } from '@nestjs/common';
import { requireRole, type JobAccepted } from '@shirabe/contracts';
import { batches, discardUpload, findCollection, readFile, storeUpload } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import { create as contentDisposition } from 'content-disposition';
import type { FastifyRequest } from 'fastify';
import { renewed } from '../http/call.ts';
import { Services } from '../services.ts';
import { readUpload } from './upload.ts';

@Injectable()
export class DocumentsService {
  constructor(private readonly services: Services) {}

  /** Stores the bytes, then hands the RAG service a reference to them: they would not fit in a message. */
  async ingest(collection: string, request: FastifyRequest, call: Call): Promise<JobAccepted> {
    const { db } = this.services;
    requireRole(call.caller, 'writer');
    await findCollection(db, call.caller, collection);
    const documents = await readUpload(request);
    const id = randomUUID();
    try {
      for (const batch of batches([...documents.entries()], 100)) {
        await db.transaction().execute(async (trx) => {
          for (const [position, document] of batch) await storeUpload(trx, { id, position, ...document });
        });
        await setImmediate();
      }
      return await this.services.inCollection('ingest', { collection, upload_id: id }, renewed(call));
    } finally {
      await discardUpload(db, id);
    }
  }

  /** Always a download, so that no browser runs what a document holds. */
  async original(collection: string, id: string, call: Call): Promise<StreamableFile> {
    const { file_id, file_name } = await this.services.inCollection('getFile', { collection, id }, call);
    return new StreamableFile(await readFile(this.services.db, file_id), {
      type: file_name === null ? 'text/plain; charset=utf-8' : 'application/octet-stream',
      disposition: contentDisposition(basename(file_name ?? id)),
    });
  }
}
