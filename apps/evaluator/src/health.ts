import { EVALUATOR_ADDRESS, requireRole, type healthMessages } from '@shirabe/contracts';
import { backlogOf, type Database } from '@shirabe/database';
import type { Api } from '@shirabe/messaging';
import { chatHealth, modelHealth, type ChatModel } from '@shirabe/models';
import type { LocalModels } from './grading/grader.ts';

export function evaluatorHealth(
  chat: ChatModel | undefined,
  { entailer }: LocalModels,
  db: Database | undefined,
): Api<typeof healthMessages>['health'] {
  return async (_, { caller }) => {
    requireRole(caller, 'admin');
    return {
      parts: [chatHealth(chat), modelHealth('entailment', entailer)],
      jobs: db ? await backlogOf(db, EVALUATOR_ADDRESS) : null,
    };
  };
}
