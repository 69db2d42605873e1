import { applyDecorators, Body, Controller, Get, HttpCode, Post, Res } from '@nestjs/common';
import { ApiBearerAuth, ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import type { Call } from '@shirabe/messaging';
import type { FastifyReply } from 'fastify';
import type { z } from 'zod';
import { CurrentCall } from '../http/call.ts';
import { PathName } from '../http/params.ts';
import { RunsService } from '../runs/runs.service.ts';
import { Services } from '../services.ts';
import { completeChat } from './chat.ts';
import { OpenAiError } from './errors.ts';
import { findModel, listModels } from './models.ts';
import { ChatRequest, Completion, Model, ModelList } from './protocol.ts';

function OpenAiOperation(summary: string, reply: z.ZodType): MethodDecorator {
  return applyDecorators(
    HttpCode(200),
    ApiOperation({ summary }),
    ApiResponse({ status: 200, description: summary, standardSchema: reply }),
    ApiResponse({
      status: 'default',
      description: "An error, in OpenAI's shape",
      standardSchema: OpenAiError,
    }),
  );
}

@ApiTags('OpenAI-compatible')
@ApiBearerAuth()
@Controller('v1')
export class OpenAiController {
  constructor(
    private readonly runs: RunsService,
    private readonly services: Services,
  ) {}

  @Get('models')
  @OpenAiOperation('List the models: shirabe, and one for each collection', ModelList)
  async listModels(@CurrentCall() { caller }: Call): Promise<ModelList> {
    return { object: 'list', data: await listModels(this.services.db, caller) };
  }

  @Get('models/:id')
  @OpenAiOperation('Get a model', Model)
  getModel(@PathName('id') id: string, @CurrentCall() { caller }: Call): Promise<Model> {
    return findModel(this.services.db, caller, id);
  }

  @Get('models/shirabe/:name')
  @OpenAiOperation("Get a collection's model, for a client that leaves the slash as it is", Model)
  getCollectionModel(@PathName('name') name: string, @CurrentCall() call: Call): Promise<Model> {
    return this.getModel(`shirabe/${name}`, call);
  }

  @Post('chat/completions')
  @OpenAiOperation('Answer the last user message. With `stream`, the reply is chunks', Completion)
  completeChat(
    @Body({ schema: ChatRequest }) body: ChatRequest,
    @CurrentCall() call: Call,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    return completeChat(this.services, this.runs, body, call, reply);
  }
}
