import {
  Body,
  Controller,
  Delete,
  Get,
  Header,
  Patch,
  Post,
  Query,
  Req,
  type StreamableFile,
} from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  Document,
  DocumentPatch,
  DocumentSummary,
  JobAccepted,
  pageOf,
  PageQuery,
  type Page,
} from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import type { FastifyRequest } from 'fastify';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { PathName } from '../http/params.ts';
import { Services } from '../services.ts';
import { DocumentsService } from './documents.service.ts';

export const DOCUMENTS_ROUTE = '/v1/collections/:name/documents';

@ApiTags('documents')
@Controller(DOCUMENTS_ROUTE)
export class DocumentsController {
  constructor(
    private readonly documents: DocumentsService,
    private readonly services: Services,
  ) {}

  @Post()
  @Operation('Add or replace documents', 202, JobAccepted)
  addDocuments(
    @PathName('name') collection: string,
    @Req() request: FastifyRequest,
    @CurrentCall() call: Call,
  ): Promise<JobAccepted> {
    return this.documents.ingest(collection, request, call);
  }

  @Get()
  @Operation("List a collection's documents", 200, pageOf(DocumentSummary))
  listDocuments(
    @PathName('name') collection: string,
    @Query({ schema: PageQuery }) page: PageQuery,
    @CurrentCall() call: Call,
  ): Promise<Page<DocumentSummary>> {
    return this.services.inCollection('listDocuments', { collection, ...page }, call);
  }

  @Get(':id')
  @Operation('Get a document, with its text', 200, Document)
  getDocument(
    @PathName('name') collection: string,
    @PathName('id') id: string,
    @CurrentCall() call: Call,
  ): Promise<Document> {
    return this.services.inCollection('getDocument', { collection, id }, call);
  }

  @Get(':id/file')
  @Header('x-content-type-options', 'nosniff')
  @Operation('Download the original', 200)
  getFile(
    @PathName('name') collection: string,
    @PathName('id') id: string,
    @CurrentCall() call: Call,
  ): Promise<StreamableFile> {
    return this.documents.original(collection, id, call);
  }

  @Patch(':id')
  @Operation("Change a document's fields or groups", 200, Document)
  patchDocument(
    @PathName('name') collection: string,
    @PathName('id') id: string,
    @Body({ schema: DocumentPatch }) patch: DocumentPatch,
    @CurrentCall() call: Call,
  ): Promise<Document> {
    return this.services.inCollection('patchDocument', { collection, id, patch }, call);
  }

  @Delete(':id')
  @Operation('Delete a document', 204)
  async deleteDocument(
    @PathName('name') collection: string,
    @PathName('id') id: string,
    @CurrentCall() call: Call,
  ): Promise<void> {
    await this.services.inCollection('deleteDocument', { collection, id }, call);
  }
}
