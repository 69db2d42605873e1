import { Controller, Get, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { AuditEntry, AuditQuery, pageOf, type Page } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { Services } from '../services.ts';

@ApiTags('access')
@Controller('v1/audit')
export class AuditController {
  constructor(private readonly services: Services) {}

  @Get()
  @Operation('List changes and refusals, newest first', 200, pageOf(AuditEntry))
  listAuditEntries(
    @Query({ schema: AuditQuery }) query: AuditQuery,
    @CurrentCall() { caller }: Call,
  ): Promise<Page<AuditEntry>> {
    return this.services.audit.list(caller, query);
  }
}
