import { Body, Controller, Delete, Get, Patch, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  pageOf,
  PageQuery,
  SourceChanges,
  SourceDocument,
  SourceOrigin,
  SourceSummary,
  SyncReport,
  type Page,
} from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { PathName } from '../http/params.ts';
import { Services } from '../services.ts';

@ApiTags('sources')
@Controller('v1/collections/:name/sources')
export class SourcesController {
  constructor(private readonly services: Services) {}

  @Get()
  @Operation("List the places that a collection's documents came from", 200, pageOf(SourceSummary))
  listSources(
    @PathName('name') collection: string,
    @Query({ schema: PageQuery }) page: PageQuery,
    @CurrentCall() call: Call,
  ): Promise<Page<SourceSummary>> {
    return this.services.inCollection('listSources', { collection, ...page }, call);
  }

  @Put(':source')
  @Operation('Claim a source name for a place; 409 if it stands for another', 200, SourceSummary)
  putSource(
    @PathName('name') collection: string,
    @PathName('source') name: string,
    @Body({ schema: SourceOrigin }) origin: SourceOrigin,
    @CurrentCall() call: Call,
  ): Promise<SourceSummary> {
    return this.services.inCollection('putSource', { collection, name, origin }, call);
  }

  @Post(':source/reports')
  @Operation('Say how a sync is going, and when the next word is due', 200, SourceSummary)
  reportSync(
    @PathName('name') collection: string,
    @PathName('source') name: string,
    @Body({ schema: SyncReport }) report: SyncReport,
    @CurrentCall() call: Call,
  ): Promise<SourceSummary> {
    return this.services.inCollection('reportSync', { collection, name, report }, call);
  }

  @Get(':source/documents')
  @Operation("List a source's documents, with what a sync compares", 200, pageOf(SourceDocument))
  listSourceDocuments(
    @PathName('name') collection: string,
    @PathName('source') name: string,
    @Query({ schema: PageQuery }) page: PageQuery,
    @CurrentCall() call: Call,
  ): Promise<Page<SourceDocument>> {
    return this.services.inCollection('listSourceDocuments', { collection, name, ...page }, call);
  }

  @Patch(':source/documents')
  @Operation("Delete or redate some of a source's documents", 204)
  async changeSourceDocuments(
    @PathName('name') collection: string,
    @PathName('source') name: string,
    @Body({ schema: SourceChanges }) changes: SourceChanges,
    @CurrentCall() call: Call,
  ): Promise<void> {
    await this.services.inCollection('changeSourceDocuments', { collection, name, changes }, call);
  }

  @Delete(':source')
  @Operation('Delete a source and the documents that it added', 204)
  async deleteSource(
    @PathName('name') collection: string,
    @PathName('source') name: string,
    @CurrentCall() call: Call,
  ): Promise<void> {
    await this.services.inCollection('deleteSource', { collection, name }, call);
  }
}
