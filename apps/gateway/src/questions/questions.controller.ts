import { Body, Controller, Post, Res } from '@nestjs/common';
import { ApiResponse, ApiTags } from '@nestjs/swagger';
import { AskRequest, GradeReply, GradeRequest, Run, SearchReply, SearchRequest } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import type { FastifyReply } from 'fastify';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { RunsService } from '../runs/runs.service.ts';
import { Services } from '../services.ts';

@ApiTags('questions')
@Controller('v1')
export class QuestionsController {
  constructor(
    private readonly runs: RunsService,
    private readonly services: Services,
  ) {}

  @Post('search')
  @Operation('Find passages', 200, SearchReply)
  search(
    @Body({ schema: SearchRequest }) body: SearchRequest,
    @CurrentCall() call: Call,
  ): Promise<SearchReply> {
    return this.services.router.search(body, call);
  }

  @Post('ask')
  @ApiResponse({ status: 202, description: 'With `background`: the running run', standardSchema: Run })
  @Operation('Ask a question. With `stream`, the reply is server-sent events: step, text, then run', 200, Run)
  ask(
    @Body({ schema: AskRequest }) body: AskRequest,
    @CurrentCall() call: Call,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return this.runs.ask(body, call, reply);
  }

  @Post('grade')
  @Operation('Check an answer against its sources', 200, GradeReply)
  grade(@Body({ schema: GradeRequest }) body: GradeRequest, @CurrentCall() call: Call): Promise<GradeReply> {
    return this.services.evaluator.grade(body, call);
  }
}
