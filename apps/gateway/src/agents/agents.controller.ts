import { randomUUID } from 'node:crypto';
import { Body, Controller, Get, Post, Res } from '@nestjs/common';
import { ApiResponse, ApiTags } from '@nestjs/swagger';
import { Agent, AgentRunRequest, pageOf, Run, type Page } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import type { FastifyReply } from 'fastify';
import { CurrentCall, steady } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { PathName } from '../http/params.ts';
import { RunsService } from '../runs/runs.service.ts';
import { Services } from '../services.ts';

@ApiTags('agents')
@Controller('v1/agents')
export class AgentsController {
  constructor(
    private readonly runs: RunsService,
    private readonly services: Services,
  ) {}

  @Get()
  @Operation('List the agents', 200, pageOf(Agent))
  async listAgents(@CurrentCall() call: Call): Promise<Page<Agent>> {
    return { items: await this.services.router.listAgents({}, call), next_cursor: null };
  }

  @Post(':name/runs')
  @ApiResponse({ status: 202, description: 'With `background`: the running run', standardSchema: Run })
  @Operation('Run an agent', 200, Run)
  async runAgent(
    @PathName('name') name: string,
    @Body({ schema: AgentRunRequest }) request: AgentRunRequest,
    @CurrentCall() call: Call,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const run = await this.services.router.startAgentRun(
      { run_id: randomUUID(), name, request },
      steady(call),
    );
    await this.runs.respond(run, request, call, reply);
  }
}
