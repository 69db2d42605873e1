import { Body, Controller, Delete, Get, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  Collection,
  CollectionPatch,
  JobAccepted,
  NewCollection,
  pageOf,
  PageQuery,
  type Page,
} from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { PathName } from '../http/params.ts';
import { Services } from '../services.ts';
import { CollectionsService } from './collections.service.ts';

@ApiTags('collections')
@Controller('v1/collections')
export class CollectionsController {
  constructor(
    private readonly collections: CollectionsService,
    private readonly services: Services,
  ) {}

  @Post()
  @Operation('Make a collection', 201, Collection)
  createCollection(
    @Body({ schema: NewCollection }) body: NewCollection,
    @CurrentCall() call: Call,
  ): Promise<Collection> {
    return this.collections.create(body, call);
  }

  @Get()
  @Operation('List the collections', 200, pageOf(Collection))
  listCollections(
    @Query({ schema: PageQuery }) page: PageQuery,
    @CurrentCall() call: Call,
  ): Promise<Page<Collection>> {
    return this.collections.list(page, call);
  }

  @Get(':name')
  @Operation('Get a collection, with its counts', 200, Collection)
  getCollection(@PathName('name') collection: string, @CurrentCall() call: Call): Promise<Collection> {
    return this.services.inCollection('getCollection', { collection }, call);
  }

  @Patch(':name')
  @Operation("Change a collection's description, groups, embedding model or encoding", 200, Collection)
  patchCollection(
    @PathName('name') collection: string,
    @Body({ schema: CollectionPatch }) patch: CollectionPatch,
    @CurrentCall() call: Call,
  ): Promise<Collection> {
    return this.services.inCollection('patchCollection', { collection, patch }, call);
  }

  @Post(':name/reindex')
  @Operation("Rebuild a collection's indexes from the database, beside the old", 202, JobAccepted)
  reindex(@PathName('name') collection: string, @CurrentCall() call: Call): Promise<JobAccepted> {
    return this.services.inCollection('reindex', { collection, job_id: crypto.randomUUID() }, call);
  }

  @Delete(':name')
  @Operation('Delete a collection and its documents', 204)
  async deleteCollection(@PathName('name') collection: string, @CurrentCall() call: Call): Promise<void> {
    await this.services.inCollection('deleteCollection', { collection }, call);
  }
}
