import { noUsage } from '@shirabe/contracts';
import { estimateChatTokens, predict, signature } from '@shirabe/models';
import { z } from 'zod';
import { shortInput } from './examples.ts';
import { unlessFailed, type Bench, type Tried } from './trial.ts';

const MOST_FAILURES = 6;
const PART_CHARACTERS = 600;
/** How much longer a rewrite may be than what it replaces. */
const ADDED_CHARACTERS = 1000;

const reflector = signature({
  name: 'reflector',
  description: "Rewrites an agent's instructions after its failures.",
  instructions:
    'An assistant followed these instructions and made these mistakes. Work out what the mistakes have in common, ' +
    'and write better instructions. Keep every rule that is there, and add the few general rules that would have ' +
    'prevented the mistakes. Do not copy the cases.',
  input: z.object({ purpose: z.string(), instructions: z.string(), mistakes: z.array(z.string()) }),
  output: z.object({ instructions: z.string().trim().min(1) }),
});

function told({ one, output }: Tried): string {
  const part = (value: unknown) => JSON.stringify(value).slice(0, PART_CHARACTERS).toWellFormed();
  const { passages, ...asked } = shortInput(one);
  return [
    `Input: ${part(asked)}`,
    passages !== undefined && `Passages: ${part(passages)}`,
    // A wrong output may repeat the context, such as the name of a collection that only this caller may read.
    output !== undefined && !one.signature.context && `It gave: ${part(output)}`,
    `Right: ${part(one.expected)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** New instructions, and the failures that the model was shown for them. */
export async function reflect(
  { chat, signal }: Bench,
  { description: purpose, instructions }: { description: string; instructions: string },
  failures: Tried[],
): Promise<{ instructions: string; shown: Tried[] } | undefined> {
  let left = chat.maxInputTokens * 0.8 - estimateChatTokens(instructions);
  const shown = failures
    .slice(0, MOST_FAILURES)
    .filter((one) => (left -= estimateChatTokens(told(one))) >= 0);
  if (shown.length === 0) return undefined;
  const input = { purpose, instructions, mistakes: shown.map(told) };
  const given = await predict(chat, reflector, input, { signal, usage: noUsage() }).catch(unlessFailed);
  if (!given || given.instructions === instructions) return undefined;
  return given.instructions.length > instructions.length + ADDED_CHARACTERS ? undefined : { ...given, shown };
}
