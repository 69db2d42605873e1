import { Body, Controller, Get, Headers, Post, Query, Res } from '@nestjs/common';
import { ApiHeader, ApiResponse, ApiTags } from '@nestjs/swagger';
import {
  label,
  pageOf,
  PageQuery,
  parseOrRefuse,
  ResumeRequest,
  Run,
  RunInspection,
  type Page,
} from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { PathName } from '../http/params.ts';
import { Services } from '../services.ts';
import { RunsService } from './runs.service.ts';

const RunsQuery = PageQuery.extend({ thread_id: label(200).optional(), agent: label(200).optional() });
const EventId = z.coerce.number().int().min(0).default(0);

@ApiTags('runs')
@Controller('v1/runs')
export class RunsController {
  constructor(
    private readonly runs: RunsService,
    private readonly services: Services,
  ) {}

  @Get()
  @Operation('List your runs, newest first', 200, pageOf(Run))
  listRuns(
    @Query({ schema: RunsQuery }) query: z.infer<typeof RunsQuery>,
    @CurrentCall() call: Call,
  ): Promise<Page<Run>> {
    return this.services.router.listRuns(query, call);
  }

  @Get(':id')
  @Operation('Get a run', 200, Run)
  getRun(@PathName('id') run_id: string, @CurrentCall() call: Call): Promise<Run> {
    return this.services.router.getRun({ run_id }, call);
  }

  @Get(':id/steps')
  @Operation("Inspect a run: its graph, and each step's time and tokens", 200, RunInspection)
  inspectRun(@PathName('id') run_id: string, @CurrentCall() call: Call): Promise<RunInspection> {
    return this.services.router.inspectRun({ run_id }, call);
  }

  @Get(':id/events')
  @ApiHeader({ name: 'last-event-id', required: false, description: 'The stream starts after this event.' })
  @Operation("Rejoin a run's stream", 200)
  runEvents(
    @PathName('id') id: string,
    @Headers('last-event-id') after: string | undefined,
    @CurrentCall() call: Call,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return this.runs.rejoin(id, parseOrRefuse(EventId, after, 'Last-Event-ID'), call, reply);
  }

  @Post(':id/resume')
  @ApiResponse({ status: 202, description: 'With `background`: the running run', standardSchema: Run })
  @Operation('Approve, edit or reject the action that a run waits on', 200, Run)
  resumeRun(
    @PathName('id') id: string,
    @Body({ schema: ResumeRequest }) body: ResumeRequest,
    @CurrentCall() call: Call,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return this.runs.resume(id, body, call, reply);
  }

  @Post(':id/cancel')
  @Operation('Cancel a run; one that has ended is left as it is', 200, Run)
  cancelRun(@PathName('id') run_id: string, @CurrentCall() call: Call): Promise<Run> {
    return this.services.router.cancelRun({ run_id }, call);
  }
}
