import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Job, pageOf, PageQuery, type Page } from '@shirabe/contracts';
import { getJob, listJobs } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { PathName } from '../http/params.ts';
import { Services } from '../services.ts';

@ApiTags('jobs')
@Controller('v1/jobs')
export class JobsController {
  constructor(private readonly services: Services) {}

  @Get()
  @Operation('List jobs, newest first', 200, pageOf(Job))
  listJobs(
    @Query({ schema: PageQuery }) page: PageQuery,
    @CurrentCall() { caller }: Call,
  ): Promise<Page<Job>> {
    return listJobs(this.services.db, caller, page);
  }

  @Get(':id')
  @Operation("Get a job's progress and failures", 200, Job)
  getJob(@PathName('id') id: string, @CurrentCall() { caller }: Call): Promise<Job> {
    return getJob(this.services.db, caller, id);
  }
}
