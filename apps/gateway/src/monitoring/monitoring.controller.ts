import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Health, Statistics, StatisticsQuery } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { Services } from '../services.ts';
import { checkHealth } from './health.ts';

@ApiTags('monitoring')
@Controller('v1')
export class MonitoringController {
  constructor(private readonly services: Services) {}

  @Get('health')
  @Operation('Ask each service how it and its models and stores are', 200, Health)
  getHealth(@CurrentCall() call: Call): Promise<Health> {
    return checkHealth(this.services, call);
  }

  @Get('statistics')
  @Operation("Count everyone's runs by outcome, with their latency, by hour or day", 200, Statistics)
  getStatistics(
    @Query({ schema: StatisticsQuery }) query: StatisticsQuery,
    @CurrentCall() call: Call,
  ): Promise<Statistics> {
    return this.services.router.statistics(query, call);
  }
}
