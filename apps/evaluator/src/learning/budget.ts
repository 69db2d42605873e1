import { messageOf, ShirabeError } from '@shirabe/contracts';
import { ChatOutage, type ChatModel } from '@shirabe/models';
import type { Budget } from './learner.ts';

/** Kept back from the learners, to check a new prompt's answers with. */
const GUARDS_SHARE = 1 / 3;
/** So many in a row end the attempt, as an outage would otherwise be scored as the prompts' mistakes. */
const MOST_OUTAGES = 3;

export interface Allowance {
  forLearners: Budget;
  left(): number;
  /** Calls are counted before they are made, so that a crash can't forget any. Those not made are given back. */
  spend(calls: number): Promise<void>;
  spent(): number;
}

export interface AllowanceOptions {
  chat: ChatModel | undefined;
  budget: number;
  /** By the job's earlier attempts. */
  spent: number;
  save: (spent: number) => Promise<void>;
  /** Awaited before each of the learners' calls. */
  giveWay: () => Promise<void>;
}

export function openAllowance({ chat, budget, spent: before, save, giveWay }: AllowanceOptions): Allowance {
  let spent = before;
  let outages = 0;
  const spend = (calls: number) => (calls === 0 ? Promise.resolve() : save((spent += calls)));
  const left = () => Math.max(0, Math.floor(budget * (1 - GUARDS_SHARE)) - spent);
  const metered = (model: ChatModel): ChatModel => ({
    name: model.name,
    maxInputTokens: model.maxInputTokens,
    async *stream(...request) {
      if (left() === 0)
        throw new ShirabeError('budget_exceeded', `The optimisation has used its ${budget} chat calls.`);
      await spend(1);
      await giveWay();
      try {
        yield* model.stream(...request);
        outages = 0;
      } catch (error) {
        outages = error instanceof ChatOutage ? outages + 1 : 0;
        if (outages < MOST_OUTAGES) throw error;
        throw new ShirabeError(
          'unavailable',
          `${messageOf(error)} With model_calls at 0, the optimiser does without it.`,
        );
      }
    },
  });
  return {
    forLearners: { chat: chat && budget > 0 ? metered(chat) : undefined, left },
    left: () => budget - spent,
    spend,
    spent: () => spent,
  };
}
