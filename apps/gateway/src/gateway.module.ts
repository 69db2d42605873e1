import { Module, type DynamicModule } from '@nestjs/common';
import { AgentsController } from './agents/agents.controller.ts';
import { AuditController } from './audit/audit.controller.ts';
import { CollectionsController } from './collections/collections.controller.ts';
import { CollectionsService } from './collections/collections.service.ts';
import { SourcesController } from './collections/sources.controller.ts';
import { SignInController, SignInLinksController } from './console/sign-in.controller.ts';
import { DocumentsController } from './documents/documents.controller.ts';
import { DocumentsService } from './documents/documents.service.ts';
import { ExplainController } from './explain/explain.controller.ts';
import { FeedbackController } from './feedback/feedback.controller.ts';
import { GapsController } from './gaps/gaps.controller.ts';
import { JobsController } from './jobs/jobs.controller.ts';
import { KeysController } from './keys/keys.controller.ts';
import { McpController } from './mcp/mcp.controller.ts';
import { MonitoringController } from './monitoring/monitoring.controller.ts';
import { OpenAiController } from './openai/openai.controller.ts';
import { QuestionsController } from './questions/questions.controller.ts';
import { QuizResultsController } from './quiz/quiz-results.controller.ts';
import { SharedQuizController } from './quiz/shared-quiz.controller.ts';
import { ReleasesController } from './releases/releases.controller.ts';
import { RunsController } from './runs/runs.controller.ts';
import { RunsService } from './runs/runs.service.ts';
import { Services } from './services.ts';
import { ThreadsController } from './threads/threads.controller.ts';

@Module({
  controllers: [
    QuestionsController,
    RunsController,
    CollectionsController,
    DocumentsController,
    SourcesController,
    JobsController,
    ThreadsController,
    AgentsController,
    QuizResultsController,
    SharedQuizController,
    ExplainController,
    FeedbackController,
    GapsController,
    ReleasesController,
    KeysController,
    SignInController,
    SignInLinksController,
    AuditController,
    MonitoringController,
    OpenAiController,
    McpController,
  ],
  providers: [CollectionsService, DocumentsService, RunsService],
})
export class GatewayModule {
  static register(services: Services): DynamicModule {
    return { module: GatewayModule, providers: [{ provide: Services, useValue: services }] };
  }
}
