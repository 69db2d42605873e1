import { hasCode, noUsage, type LearnedPrompt } from '@shirabe/contracts';
import {
  predict,
  signatureFrom,
  write,
  type ChatCall,
  type ChatModel,
  type Signature,
} from '@shirabe/models';
import type { Learned } from '../learning/learner.ts';
import { agreement, choicesIn } from './agreement.ts';
import type { Case } from './cases.ts';

export interface Tried {
  one: Case;
  /** Undefined if the model gave none that fits. */
  output: unknown;
  score: number;
}

export interface Bench {
  chat: ChatModel;
  signal: AbortSignal;
}

async function outputOf(chat: ChatModel, one: Case, call: ChatCall): Promise<unknown> {
  const signature = signatureFrom(one.signature);
  const input = { ...one.context, ...one.input };
  if (one.signature.output.type !== 'string') return predict(chat, signature, input, call);
  let text = '';
  for await (const piece of write(chat, signature as Signature<unknown, string>, input, call))
    text = 'text' in piece ? text + piece.text : '';
  return text.trim();
}

/** Undefined for a failure of the model, which a prompt can cause. */
export function unlessFailed(error: unknown): undefined {
  if (!hasCode(error, 'model_failed')) throw error;
  return undefined;
}

/** Makes a recorded call again under these changes. No search is made and no tool is used. */
export async function tryCase({ chat, signal }: Bench, one: Case, changes: Learned[]): Promise<Tried> {
  const learned = changes.map(({ change, subject = null }): LearnedPrompt => ({ change, subject }));
  const output = await outputOf(chat, one, { signal, usage: noUsage(), learned }).catch(unlessFailed);
  return { one, output, score: agreement(one.expected, output, new Set(choicesIn(one.signature.output))) };
}
