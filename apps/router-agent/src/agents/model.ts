import type { Turn } from '@shirabe/contracts';
import { estimateChatTokens, type ChatCall, type ChatModel } from '@shirabe/models';

/** The one tool that a node hands an agent: the chat model, tied to the run that pays for it. */
export interface Model {
  chat: ChatModel;
  call: ChatCall;
}

const TURN_CHARACTERS = 600;

/** The latest turns that fit in half the model's budget, one line each. */
export function recentTurns({ chat }: Model, turns: Turn[]): string[] {
  let left = chat.maxInputTokens / 2;
  const lines = turns.map(
    ({ role, content }) => `${role}: ${content.slice(0, TURN_CHARACTERS).replace(/\s+/g, ' ')}`,
  );
  return lines.slice(lines.findLastIndex((line) => (left -= estimateChatTokens(line)) < 0) + 1);
}

/** As much of a question as a third of the model's budget holds. People put the point first and their logs after. */
export function clipQuestion({ chat }: Model, question: string): string {
  const share = chat.maxInputTokens / 3 / estimateChatTokens(question);
  return share >= 1 ? question : question.slice(0, Math.floor(question.length * share)).toWellFormed();
}
