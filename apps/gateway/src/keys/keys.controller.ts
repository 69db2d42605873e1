import { Body, Controller, Delete, Get, Post, Query, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { IssuedKey, Key, Me, NewKey, pageOf, PageQuery, type Page } from '@shirabe/contracts';
import { quotaOf, tokensToday } from '@shirabe/database';
import type { Call } from '@shirabe/messaging';
import type { FastifyRequest } from 'fastify';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { PathName } from '../http/params.ts';
import { Services } from '../services.ts';
import { createKey, listKeys, revokeKey } from './keys.ts';

@ApiTags('access')
@Controller('v1')
export class KeysController {
  constructor(private readonly services: Services) {}

  @Get('me')
  @Operation('Say who you are, and what you may use', 200, Me)
  async getMe(@Req() { key }: FastifyRequest, @CurrentCall() { caller }: Call): Promise<Me> {
    const { db, settings } = this.services;
    return {
      ...caller,
      key: key ? { id: key.id, name: key.name, expires_at: key.expires_at } : null,
      quota: quotaOf(settings.quotas, caller.subject),
      tokens_today: await tokensToday(db, caller.subject),
    };
  }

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
