import { Controller, Delete, Get, Post, Res } from '@nestjs/common';
import { ApiBody, ApiExcludeEndpoint, ApiResponse, ApiTags } from '@nestjs/swagger';
import { PROBLEM_TYPE } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import type { FastifyReply } from 'fastify';
import { CollectionsService } from '../collections/collections.service.ts';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { RunsService } from '../runs/runs.service.ts';
import { Services } from '../services.ts';
import { serveMcp } from './serve.ts';

const message = {
  schema: {
    type: 'object',
    description: 'A JSON-RPC 2.0 message.',
    required: ['jsonrpc'],
    properties: { jsonrpc: { type: 'string', enum: ['2.0'] } },
  },
};

@ApiTags('MCP')
@Controller('mcp')
export class McpController {
  constructor(
    private readonly services: Services,
    private readonly runs: RunsService,
    private readonly collections: CollectionsService,
  ) {}

  @Post()
  @ApiBody(message)
  @ApiResponse({
    status: 200,
    content: { 'text/event-stream': { schema: { type: 'string' } }, 'application/json': message },
  })
  @ApiResponse({ status: 202, description: 'A notification was accepted' })
  @ApiResponse({
    status: '4XX',
    description: "The protocol's own refusal, or a problem document",
    content: {
      'application/json': message,
      [PROBLEM_TYPE]: { schema: { $ref: '#/components/schemas/Problem' } },
    },
  })
  @Operation('MCP over Streamable HTTP. Accept both application/json and text/event-stream', 200)
  mcp(@CurrentCall() call: Call, @Res() reply: FastifyReply): Promise<void> {
    const { services, runs, collections } = this;
    return serveMcp({ services, runs, collections }, call, reply);
  }

  // There are no sessions to listen to or to end, which the protocol says with a 405.

  @Get()
  @ApiExcludeEndpoint()
  listen(@CurrentCall() call: Call, @Res() reply: FastifyReply): Promise<void> {
    return this.mcp(call, reply.header('allow', 'POST'));
  }

  @Delete()
  @ApiExcludeEndpoint()
  endSession(@CurrentCall() call: Call, @Res() reply: FastifyReply): Promise<void> {
    return this.listen(call, reply);
  }
}
