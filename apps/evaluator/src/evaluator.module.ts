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
import { createGrader, type Grader } from './grading/grader.ts';

export interface EvaluatorOptions {
  settings: Pick<ConfigFile, 'tuning'>;
  chat: ChatModel | undefined;
}

const GRADER = Symbol('Grader');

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
              check: (request, { signal }) => observedCheck(grader, request, signal),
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
