import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { IssuedKey, Key, NewKey, pageOf, PageQuery, type Page } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { PathName } from '../http/params.ts';
import { Services } from '../services.ts';
import { createKey, listKeys, revokeKey } from './keys.ts';

@ApiTags('access')
@Controller('v1')
export class KeysController {
  constructor(private readonly services: Services) {}

  @Post('keys')
  @Operation('Make a key, which is shown once', 201, IssuedKey)
  createKey(@Body({ schema: NewKey }) body: NewKey, @CurrentCall() { caller }: Call): Promise<IssuedKey> {
    return createKey(this.services.db, caller, body);
  }

  @Get('keys')
  @Operation('List the keys, newest first', 200, pageOf(Key))
  listKeys(
    @Query({ schema: PageQuery }) page: PageQuery,
    @CurrentCall() { caller }: Call,
  ): Promise<Page<Key>> {
    return listKeys(this.services.db, caller, page);
  }

  @Delete('keys/:id')
  @Operation('Revoke a key', 204)
  revokeKey(@PathName('id') id: string, @CurrentCall() { caller }: Call): Promise<void> {
    return revokeKey(this.services.db, caller, id);
  }
}
