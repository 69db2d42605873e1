import type { LearnedPrompt } from '@shirabe/contracts';
import { omit, pick } from 'es-toolkit';
import type { Signature } from './signature.ts';

export interface Wording {
  instructions: string;
  examples: { input: unknown; output: unknown }[];
}

/** An input's `context` fields, and the others. */
export function splitContext(input: unknown, context: string[] = []): [context: object, rest: unknown] {
  if (context.length === 0) return [{}, input];
  const fields = input as Record<string, unknown>;
  return [pick(fields, context), omit(fields, context)];
}

/** A caller's own changes were tested without the shared ones, and so take their place. */
export function learnedFor(name: string, learned: readonly LearnedPrompt[] = []): LearnedPrompt['change'][] {
  const all = learned.filter(({ change }) => 'signature' in change && change.signature === name);
  const own = all.filter(({ subject }) => subject);
  return (own.length > 0 ? own : all).map(({ change }) => change);
}

/** The config file has the last word: what was learned for other instructions or other fields is passed over. */
export function withLearned<Input, Output>(
  { name, input, output }: Signature<Input, Output>,
  configured: Wording,
  context: object,
  learned?: readonly LearnedPrompt[],
): Wording {
  let { instructions } = configured;
  const examples = [...configured.examples];
  for (const change of learnedFor(name, learned)) {
    if (change.kind === 'instructions' && change.from === configured.instructions) instructions = change.to;
    if (change.kind !== 'example') continue;
    const given = { ...context, ...(change.example.input as object) };
    if (input.safeParse(given).success && output.safeParse(change.example.output).success)
      examples.push(change.example);
  }
  return { instructions, examples };
}
