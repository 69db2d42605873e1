import { Module, type DynamicModule } from '@nestjs/common';
import { CollectionsController } from './collections/collections.controller.ts';
import { CollectionsService } from './collections/collections.service.ts';
import { SourcesController } from './collections/sources.controller.ts';
import { DocumentsController } from './documents/documents.controller.ts';
import { DocumentsService } from './documents/documents.service.ts';
import { JobsController } from './jobs/jobs.controller.ts';
import { QuestionsController } from './questions/questions.controller.ts';
import { RunsController } from './runs/runs.controller.ts';
import { RunsService } from './runs/runs.service.ts';
import { Services } from './services.ts';

@Module({
  controllers: [
    QuestionsController,
    RunsController,
    CollectionsController,
    DocumentsController,
    SourcesController,
    JobsController,
  ],
  providers: [CollectionsService, DocumentsService, RunsService],
})
export class GatewayModule {
  static register(services: Services): DynamicModule {
    return { module: GatewayModule, providers: [{ provide: Services, useValue: services }] };
  }
}
