import type { Turn } from '@shirabe/contracts';
import { plainText, withMarkers } from '@shirabe/language';
import { estimateChatTokens, predict, promptTokens, type Signature } from '@shirabe/models';
import { z } from 'zod';
import { recentTurns, type Model } from '../model.ts';
import { clip } from './markdown.ts';
import { mapStrings } from './prose.ts';
import type { Fields } from './role.ts';

/** What an agent has to go on, besides its input. */
export interface Briefing {
  turns: Turn[];
  /** Each step and what came of it, oldest first. */
  steps: string[];
  /** The most wanted first. `place` is the number that cites one, less 1. */
  passages: { place: number; text: string; context: string }[];
}

/** A call that is ready to be made, and the size of its prompt. */
export interface Prepared<Output> {
  tokens: number;
  /** Whether the input itself was too long to be shown whole. */
  isCut: boolean;
  ask(): Promise<Output>;
}

const lines = (description: string) => z.array(z.string()).optional().describe(description);
const briefingFields = {
  conversation: lines('Earlier turns.'),
  passages: lines('Numbered passages that were found.'),
  steps_taken: lines('Your steps so far, each with its result.'),
};
const TOKENS_OF_TAGS = 80;

/** A line's tokens are not spread evenly, so it is cut until it fits. */
function clipTokens(text: string, tokens: number): string {
  const share = tokens / estimateChatTokens(text);
  return share >= 1 || text.length <= 2
    ? text
    : clipTokens(clip(text, Math.max(2, Math.floor(text.length * share * 0.95))), tokens);
}

/** The first lines that fit. Each is cut to the budget divided by `atLeast`, so that a long one can't crowd out the rest. */
function take(all: string[], budget: number, atLeast: number): string[] {
  let left = budget;
  const cut = all.map((line) => clipTokens(line, budget / Math.min(atLeast, all.length)));
  const over = cut.findIndex((line) => (left -= estimateChatTokens(line)) < 0);
  return over < 0 ? cut : cut.slice(0, over);
}

/** Cuts the longest strings of an input, and only as far as it takes for all of it to fit. */
function clipFields(input: Fields, tokens: number): Fields {
  const sizes = Object.values(input)
    .flat()
    .map((value) => estimateChatTokens(String(value)))
    .sort((a, b) => a - b);
  let left = tokens;
  let most = Infinity;
  for (const [at, size] of sizes.entries()) {
    const share = left / (sizes.length - at);
    if (size > share) most = Math.min(most, share);
    else left -= size;
  }
  if (most === Infinity) return input;
  return mapStrings(input, [], { text: (text) => clipTokens(text, most), label: (label) => label });
}

/** Adds to a signature's input as much of the briefing as the model's budget holds. */
export function prepare<Output>(
  model: Model,
  bare: Signature<Fields, Output>,
  given: Fields,
  { turns, steps, passages }: Briefing,
): Prepared<Output> {
  const { chat, call } = model;
  const signature = { ...bare, input: (bare.input as z.ZodObject).safeExtend(briefingFields) };
  // However long the instructions are, a model that is shown nothing can do nothing.
  const room = Math.max(
    chat.maxInputTokens / 4,
    chat.maxInputTokens - promptTokens(signature, {}, call.prompts, call.learned) - TOKENS_OF_TAGS,
  );
  const own = clipFields(given, turns.length + steps.length + passages.length > 0 ? room * 0.6 : room);
  let left = room - estimateChatTokens(Object.values(own).flat().join('\n'));
  const spend = (all: string[], share: number, atLeast: number): string[] | undefined => {
    const taken = take(all, left * share, atLeast);
    left -= estimateChatTokens(taken.join('\n'));
    return taken.length > 0 ? taken : undefined;
  };

  const conversation = spend(recentTurns(model, turns).toReversed(), 0.25, 2)?.reverse();
  const steps_taken = spend(steps.toReversed(), passages.length > 0 ? 0.45 : 0.95, 3)?.reverse();
  // A passage's own reference marks would read as the numbers of other passages.
  const numbered = passages.map(
    ({ place, context, text }) => `[${place + 1}] ${withMarkers(`${context}: ${plainText(text)}`, [])}`,
  );
  const input = { conversation, passages: spend(numbered, 0.95, 2), steps_taken, ...own };
  return {
    tokens: promptTokens(signature, input, call.prompts, call.learned),
    isCut: own !== given,
    ask: () => predict(chat, signature, input, call),
  };
}
