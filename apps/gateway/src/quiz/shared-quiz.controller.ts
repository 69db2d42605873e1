import { Controller, Get, Headers, Res } from '@nestjs/common';
import { ApiOperation, ApiResponse, ApiTags } from '@nestjs/swagger';
import { hasCode, SHARED_QUIZ_PATH, SharedQuizResult } from '@shirabe/contracts';
import { systemCall } from '@shirabe/messaging';
import type { FastifyReply } from 'fastify';
import { PathName } from '../http/params.ts';
import { Services } from '../services.ts';
import { languageIn, missingPage, PAGE_POLICY, resultPage } from './quiz-page.ts';

const HTML = 'text/html; charset=utf-8';
const WAIT_MS = 10_000;

@ApiTags('quizzes')
@Controller(SHARED_QUIZ_PATH)
export class SharedQuizController {
  constructor(private readonly services: Services) {}

  @Get(':token')
  @ApiOperation({
    summary: 'Open a shared quiz result, with no key: a page for a browser, and JSON otherwise',
  })
  @ApiResponse({ status: 200, description: 'The result', standardSchema: SharedQuizResult })
  @ApiResponse({ status: 'default', description: 'A problem document, or a page for a browser' })
  async sharedQuizResult(
    @PathName('token') token: string,
    @Headers('accept') accept: string | undefined,
    @Headers('accept-language') acceptLanguage: string | undefined,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    // A cached copy would outlive the link's revocation.
    reply.headers({
      'cache-control': 'no-store',
      'x-robots-tag': 'noindex',
      'referrer-policy': 'no-referrer',
      'content-security-policy': PAGE_POLICY,
    });
    const isBrowser = accept?.includes('text/html');
    const language = languageIn(acceptLanguage);
    try {
      const result = await this.services.router.sharedQuizResult(
        { token },
        systemCall(AbortSignal.timeout(WAIT_MS)),
      );
      await (isBrowser ? reply.type(HTML).send(resultPage(result, language)) : reply.send(result));
    } catch (error) {
      if (!isBrowser || !hasCode(error, 'not_found')) throw error;
      await reply.status(error.status).type(HTML).send(missingPage(language));
    }
  }
}
