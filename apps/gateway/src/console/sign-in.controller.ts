import { Body, Controller, Get, Header, Post, Req } from '@nestjs/common';
import { ApiExcludeController, ApiTags } from '@nestjs/swagger';
import {
  adminCaller,
  LinkRedemption,
  OidcFinish,
  OidcRenewal,
  OidcStart,
  ShirabeError,
  SignInLink,
  type Credentials,
  type OidcAttempt,
  type SignInOptions,
} from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import type { FastifyRequest } from 'fastify';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { Services } from '../services.ts';
import { createLink, redeemLink } from './links.ts';
import type { OidcClient } from './oidc-client.ts';

@ApiTags('access')
@Controller('v1/sign-in-links')
export class SignInLinksController {
  constructor(private readonly services: Services) {}

  @Post()
  @Operation("Make a link that signs the admin key's holder in to the console", 201, SignInLink)
  createSignInLink(@CurrentCall() { caller }: Call): Promise<SignInLink> {
    return createLink(this.services.db, caller);
  }
}

/** How the console gets a bearer token. These need none. */
@ApiExcludeController()
@Controller('sign-in')
export class SignInController {
  #client: Promise<OidcClient> | undefined;

  constructor(private readonly services: Services) {}

  @Get()
  @Header('cache-control', 'no-cache')
  options(): SignInOptions {
    return { oidc: this.services.settings.oidc?.console !== undefined };
  }

  @Post('link')
  async redeem(
    @Body({ schema: LinkRedemption }) { code }: LinkRedemption,
    @Req() request: FastifyRequest,
  ): Promise<Credentials> {
    const credentials = await redeemLink(this.services.db, code);
    Object.assign(request, { caller: adminCaller, audited: { id: credentials.key_id } });
    return credentials;
  }

  @Post('oidc')
  async start(@Body({ schema: OidcStart }) body: OidcStart): Promise<OidcAttempt> {
    return (await this.#oidc()).start(body);
  }

  @Post('oidc/finish')
  async finish(@Body({ schema: OidcFinish }) body: OidcFinish): Promise<Credentials> {
    return (await this.#oidc()).finish(body);
  }

  @Post('oidc/renew')
  async renew(@Body({ schema: OidcRenewal }) { refresh_token }: OidcRenewal): Promise<Credentials> {
    return (await this.#oidc()).renew(refresh_token);
  }

  #oidc(): Promise<OidcClient> {
    const { issuer, console: client } = this.services.settings.oidc ?? {};
    if (!issuer || !client)
      throw new ShirabeError('not_found', 'Signing in by OIDC is off. An admin can set oidc.console.');
    return (this.#client ??= import('./oidc-client.ts').then(
      ({ OidcClient }) => new OidcClient(issuer, client),
    ));
  }
}
