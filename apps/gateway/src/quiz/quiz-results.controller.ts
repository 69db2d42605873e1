import { randomUUID } from 'node:crypto';
import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { PageQuery, QuizAnswers, quizMessages, QuizResult, type Page } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import { CurrentCall } from '../http/call.ts';
import { Operation } from '../http/operation.ts';
import { PathName } from '../http/params.ts';
import { Services } from '../services.ts';

@ApiTags('quizzes')
@Controller('v1/quiz-results')
export class QuizResultsController {
  constructor(private readonly services: Services) {}

  @Post()
  @Operation('Submit answers to a quiz, and get them scored', 201, QuizResult)
  submitQuiz(
    @Body({ schema: QuizAnswers }) submitted: QuizAnswers,
    @CurrentCall() call: Call,
  ): Promise<QuizResult> {
    return this.services.router.submitQuiz({ id: randomUUID(), submitted }, call);
  }

  @Get()
  @Operation('List your quiz results, newest first', 200, quizMessages.listQuizResults.reply)
  listQuizResults(
    @Query({ schema: PageQuery }) query: PageQuery,
    @CurrentCall() call: Call,
  ): Promise<Page<Omit<QuizResult, 'questions'>>> {
    return this.services.router.listQuizResults(query, call);
  }

  @Get(':id')
  @Operation('Get a quiz result', 200, QuizResult)
  getQuizResult(@PathName('id') id: string, @CurrentCall() call: Call): Promise<QuizResult> {
    return this.services.router.getQuizResult({ id }, call);
  }

  @Delete(':id')
  @Operation('Delete a quiz result, and its link', 204)
  async deleteQuizResult(@PathName('id') id: string, @CurrentCall() call: Call): Promise<void> {
    await this.services.router.deleteQuizResult({ id }, call);
  }

  @Post(':id/share')
  @Operation('Give a quiz result a link, if it has none', 200, QuizResult)
  shareQuizResult(@PathName('id') id: string, @CurrentCall() call: Call): Promise<QuizResult> {
    return this.services.router.shareQuizResult({ id, shared: true }, call);
  }

  @Delete(':id/share')
  @Operation("Revoke a quiz result's link", 204)
  async revokeQuizLink(@PathName('id') id: string, @CurrentCall() call: Call): Promise<void> {
    await this.services.router.shareQuizResult({ id, shared: false }, call);
  }
}
