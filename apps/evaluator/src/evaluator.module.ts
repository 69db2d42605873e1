import { Inject, Module, type DynamicModule, type OnApplicationShutdown } from '@nestjs/common';
import { EVALUATOR_ADDRESS, evaluatorMessages, type ConfigFile } from '@shirabe/contracts';
import { Endpoint } from '@shirabe/messaging';
import type { ChatModel } from '@shirabe/models';
import { createGrader, type Grader } from './grading/grader.ts';

export interface EvaluatorOptions {
  settings: Pick<ConfigFile, 'tuning'>;
  chat: ChatModel | undefined;
}

const GRADER = Symbol('Grader');

@Module({})
export class EvaluatorModule implements OnApplicationShutdown {
  @Inject(GRADER) private readonly grader!: Grader;

  static register({ settings, chat }: EvaluatorOptions): DynamicModule {
    return {
      module: EvaluatorModule,
      providers: [
        { provide: GRADER, useFactory: () => createGrader(chat) },
        {
          provide: Endpoint,
          inject: [GRADER],
          useFactory: (grader: Grader) =>
            new Endpoint(EVALUATOR_ADDRESS, evaluatorMessages, {
              check: (request, { signal }) => grader.check(request, signal),
              grade: (request, { signal }) => grader.grade(request, settings.tuning, signal),
            }),
        },
      ],
    };
  }

  onApplicationShutdown(): Promise<void> {
    return this.grader.close();
  }
}
