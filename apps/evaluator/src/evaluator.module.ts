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

export interface EvaluatorOptions extends LocalModels {
  settings: Pick<ConfigFile, 'tuning' | 'gaps'>;
  chat: ChatModel | undefined;
  /** Without it, feedback is refused. */
  feedback?: FeedbackOptions;
}

const GRADER = Symbol('Grader');
const FEEDBACK = Symbol('Feedback');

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

  static register({ settings, chat, feedback, ...models }: EvaluatorOptions): DynamicModule {
    return {
      module: EvaluatorModule,
      providers: [
        { provide: GRADER, useFactory: () => createGrader(chat, models) },
        { provide: FEEDBACK, useFactory: () => startFeedback(settings, feedback) },
        {
          provide: Endpoint,
          inject: [GRADER, FEEDBACK],
          useFactory: (grader: Grader, { handlers }: FeedbackDesk) =>
            new Endpoint(EVALUATOR_ADDRESS, evaluatorMessages, {
              ...handlers,
              health: evaluatorHealth(chat, models, feedback?.db),
              check: (request, { signal }) => observedCheck(grader, request, signal),
              grade: (request, { signal }) => grader.grade(request, settings.tuning, signal),
            }),
        },
      ],
    };
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.grader.close(), this.feedback.close()]);
  }
}
