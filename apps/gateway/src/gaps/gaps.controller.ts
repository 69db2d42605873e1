import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Gaps, GapsQuery } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { Services } from '../services.ts';

@ApiTags('feedback')
@Controller('v1/gaps')
export class GapsController {
  constructor(private readonly services: Services) {}

  @Get()
  @Operation('List what was asked and not answered well, by topic, and answers gone stale', 200, Gaps)
  listGaps(@Query({ schema: GapsQuery }) query: GapsQuery, @CurrentCall() call: Call): Promise<Gaps> {
    return this.services.evaluator.gaps(query, call);
  }
}
