import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Feedback, FeedbackQuery, NewFeedback, pageOf, type Page } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { Services } from '../services.ts';

@ApiTags('feedback')
@Controller('v1/feedback')
export class FeedbackController {
  constructor(private readonly services: Services) {}

  @Post()
  @Operation('Rate a run of yours, in place of any earlier rating', 201, Feedback)
  giveFeedback(
    @Body({ schema: NewFeedback }) body: NewFeedback,
    @CurrentCall() call: Call,
  ): Promise<Feedback> {
    return this.services.evaluator.giveFeedback(body, call);
  }

  @Get()
  @Operation("List your feedback, newest first; an admin gets everyone's", 200, pageOf(Feedback))
  listFeedback(
    @Query({ schema: FeedbackQuery }) page: FeedbackQuery,
    @CurrentCall() call: Call,
  ): Promise<Page<Feedback>> {
    return this.services.evaluator.listFeedback(page, call);
  }
}
