import { Inject, Module, type DynamicModule, type OnApplicationShutdown } from '@nestjs/common';
import {
  EVALUATOR_ADDRESS,
  evaluatorMessages,
  type CheckReply,
  type CheckRequest,
  type ConfigFile,
} from '@shirabe/contracts';
import { Endpoint } from '@shirabe/messaging';
import type { ChatModel } from '@shirabe/models';
import { observe } from '@shirabe/telemetry';
import { startFeedback, type FeedbackDesk, type FeedbackOptions } from './feedback/feedback.ts';
import { evaluatorHealth } from './health.ts';
import { createGrader, type Grader, type LocalModels } from './grading/grader.ts';
import { noLearning, startLearning, type Learning } from './learning/learning.ts';

export interface EvaluatorOptions extends LocalModels {
  settings: ConfigFile;
  chat: ChatModel | undefined;
  /** Without it, feedback and releases are refused. */
  feedback?: FeedbackOptions;
}

const GRADER = Symbol('Grader');
const FEEDBACK = Symbol('Feedback');
const LEARNING = Symbol('Learning');

function observedCheck(grader: Grader, request: CheckRequest, signal: AbortSignal): Promise<CheckReply> {
  const { claims, question } = request;
  return observe(
    {
      name: 'check',
      attributes: { 'shirabe.check.claims': claims.length },
      run: { name: 'check', type: 'chain', inputs: { question, claims } },
    },
    () => grader.check(request, signal),
    ({ verdicts, relevant }) => ({
      attributes: { 'shirabe.check.supported': verdicts.filter(({ supported }) => supported).length },
      outputs: { verdicts, relevant },
    }),
  );
}

@Module({})
export class EvaluatorModule implements OnApplicationShutdown {
  @Inject(GRADER) private readonly grader!: Grader;
  @Inject(FEEDBACK) private readonly feedback!: FeedbackDesk;
  @Inject(LEARNING) private readonly learning!: Learning;

  static register({ settings, chat, feedback, ...models }: EvaluatorOptions): DynamicModule {
    return {
      module: EvaluatorModule,
      providers: [
        { provide: GRADER, useFactory: () => createGrader(chat, models) },
        { provide: FEEDBACK, useFactory: () => startFeedback(settings, feedback) },
        {
          provide: LEARNING,
          useFactory: () => (feedback ? startLearning(settings, chat, feedback) : noLearning),
        },
        {
          provide: Endpoint,
          inject: [GRADER, FEEDBACK, LEARNING],
          useFactory: (grader: Grader, { handlers }: FeedbackDesk, learning: Learning) =>
            new Endpoint(EVALUATOR_ADDRESS, evaluatorMessages, {
              ...handlers,
              ...learning.handlers,
              health: evaluatorHealth(chat, models, feedback?.db),
              check: (request, { signal }) => observedCheck(grader, request, signal),
              grade: (request, { signal }) => grader.grade(request, settings.tuning, signal),
            }),
        },
      ],
    };
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.grader.close(), this.feedback.close(), this.learning.close()]);
  }
}
