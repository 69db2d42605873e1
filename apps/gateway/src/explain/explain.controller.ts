import { Body, Controller, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { ExplainRequest, Explanation } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { Services } from '../services.ts';

@ApiTags('questions')
@Controller('v1')
export class ExplainController {
  constructor(private readonly services: Services) {}

  @Post('explain')
  @Operation('Name the step that lost the document which should answer a question', 200, Explanation)
  explain(
    @Body({ schema: ExplainRequest }) body: ExplainRequest,
    @CurrentCall() call: Call,
  ): Promise<Explanation> {
    return this.services.router.explain(body, call);
  }
}
