import { Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Job, JobQuery, pageOf, type Page } from '@shirabe/contracts';
import { getJob, listJobs } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { PathName } from '../http/params.ts';
import { Services } from '../services.ts';
import { controlJob } from './control.ts';

@ApiTags('jobs')
@Controller('v1/jobs')
export class JobsController {
  constructor(private readonly services: Services) {}

  @Get()
  @Operation('List jobs, newest first', 200, pageOf(Job))
  listJobs(
    @Query({ schema: JobQuery }) query: JobQuery,
    @CurrentCall() { caller }: Call,
  ): Promise<Page<Job>> {
    return listJobs(this.services.db, caller, query);
  }

  @Get(':id')
  @Operation("Get a job's progress and failures", 200, Job)
  getJob(@PathName('id') id: string, @CurrentCall() { caller }: Call): Promise<Job> {
    return getJob(this.services.db, caller, id);
  }

  @Post(':id/cancel')
  @Operation('Stop a job; what it has added stays', 200, Job)
  cancelJob(@PathName('id') id: string, @CurrentCall() call: Call): Promise<Job> {
    return controlJob(this.services, 'cancelJob', id, call);
  }

  @Post(':id/retry')
  @Operation('Run an ended job again, for what it left undone', 202, Job)
  retryJob(@PathName('id') id: string, @CurrentCall() call: Call): Promise<Job> {
    return controlJob(this.services, 'retryJob', id, call);
  }
}
