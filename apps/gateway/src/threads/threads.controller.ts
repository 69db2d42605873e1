import { randomUUID } from 'node:crypto';
import { Body, Controller, Delete, Get, Post, Query, Res } from '@nestjs/common';
import { ApiResponse, ApiTags } from '@nestjs/swagger';
import {
  Checkpoint,
  ForkRequest,
  pageOf,
  PageQuery,
  Run,
  Thread,
  ThreadHistory,
  ThreadQuery,
  ThreadSummary,
  type Page,
} from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import type { FastifyReply } from 'fastify';
import { CurrentCall, steady } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { PathName } from '../http/params.ts';
import { RunsService } from '../runs/runs.service.ts';
import { Services } from '../services.ts';

@ApiTags('threads')
@Controller('v1/threads')
export class ThreadsController {
  constructor(
    private readonly runs: RunsService,
    private readonly services: Services,
  ) {}

  @Get()
  @Operation('List your threads, the most recently used first', 200, pageOf(ThreadSummary))
  listThreads(
    @Query({ schema: PageQuery }) query: PageQuery,
    @CurrentCall() call: Call,
  ): Promise<Page<ThreadSummary>> {
    return this.services.router.listThreads(query, call);
  }

  @Get(':id')
  @Operation('Get a thread with its messages', 200, Thread)
  getThread(
    @PathName('id') thread_id: string,
    @Query({ schema: ThreadQuery }) query: PageQuery,
    @CurrentCall() call: Call,
  ): Promise<Thread> {
    return this.services.router.getThread({ ...query, thread_id }, call);
  }

  @Delete(':id')
  @Operation('Delete a thread with its runs, cancelling one that is going or waiting', 204)
  async deleteThread(@PathName('id') thread_id: string, @CurrentCall() call: Call): Promise<void> {
    await this.services.router.deleteThread({ thread_id }, call);
  }

  @Get(':id/history')
  @Operation("List a thread's checkpoints, newest first", 200, ThreadHistory)
  threadHistory(
    @PathName('id') thread_id: string,
    @Query({ schema: PageQuery }) query: PageQuery,
    @CurrentCall() call: Call,
  ): Promise<ThreadHistory> {
    return this.services.router.threadHistory({ ...query, thread_id }, call);
  }

  @Get(':id/history/:checkpoint_id')
  @Operation('Inspect a checkpoint', 200, Checkpoint)
  getCheckpoint(
    @PathName('id') thread_id: string,
    @PathName('checkpoint_id') checkpoint_id: string,
    @CurrentCall() call: Call,
  ): Promise<Checkpoint> {
    return this.services.router.getCheckpoint({ thread_id, checkpoint_id }, call);
  }

  @Post(':id/fork')
  @ApiResponse({ status: 202, description: 'With `background`: the running run', standardSchema: Run })
  @Operation('Run on from a checkpoint, on a new thread', 200, Run)
  async forkThread(
    @PathName('id') thread_id: string,
    @Body({ schema: ForkRequest }) request: ForkRequest,
    @CurrentCall() call: Call,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const run = await this.services.router.forkThread(
      { thread_id, run_id: randomUUID(), request },
      steady(call),
    );
    await this.runs.respond(run, request, call, reply);
  }
}
