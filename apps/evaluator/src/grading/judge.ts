import {
  type ChatCall,
  type ChatModel,
  estimateChatTokens,
  predict,
  promptTokens,
  signature,
} from '@shirabe/models';
import { z } from 'zod';
import type { Excerpt } from './finding.ts';

const Numbered = z.object({ id: z.int(), text: z.string() });

const judge = signature({
  name: 'judge',
  description: 'Decides whether source sentences back the claims that word overlap leaves in doubt.',
  instructions:
    'You check claims against sentences from documents. A claim is supported only if the sentences state all of it, ' +
    'in any wording or language. Use no knowledge of your own. If any part is missing or different, it is not supported. ' +
    'For each claim give its id, the ids of the fewest sentences that state it, and whether it is supported. ' +
    'Set "relevant" to false only if there is a question and the claims are about something else.',
  input: z.object({
    question: z.string(),
    sentences: z.array(Numbered),
    claims: z
      .array(Numbered.extend({ sentences: z.array(z.int()) }))
      .describe('Each names the sentences that it may rest on.'),
  }),
  output: z.object({
    verdicts: z.array(z.object({ claim: z.int(), sentences: z.array(z.int()), supported: z.boolean() })),
    relevant: z.boolean(),
  }),
});

const QUESTION_CHARACTERS = 600;
/** What the ids and field names around one text cost. */
const TOKENS_PER_ENTRY = 16;

/** A claim, with the sentences that might back it, likeliest first. */
export interface Doubt {
  text: string;
  excerpts: Excerpt[];
}

export interface Ruling {
  /** For each doubt, the sentences that the judge says back it; none if it is unsupported or did not fit. */
  backing: Excerpt[][];
  relevant: boolean;
}

/** Fits claims and sentences into `budget` tokens. Every claim gets its best sentence before any gets a second. */
function pack(doubts: readonly Doubt[], budget: number) {
  const sentences = new Map<string, { id: number; text: string }>();
  const offers = doubts.map(() => new Map<number, Excerpt>());
  const claims = new Set<number>();
  let left = budget;
  const rounds = Math.max(1, ...doubts.map(({ excerpts }) => excerpts.length));
  for (let round = 0; round < rounds; round++) {
    for (const [at, { text, excerpts }] of doubts.entries()) {
      const excerpt = excerpts[round];
      if (round > 0 && !(excerpt && claims.has(at))) continue;
      const texts = [
        ...(round === 0 ? [text] : []),
        ...(excerpt && !sentences.has(excerpt.text) ? [excerpt.text] : []),
      ];
      const cost = texts.reduce((sum, one) => sum + estimateChatTokens(one) + TOKENS_PER_ENTRY, 6);
      if (cost > left) continue;
      left -= cost;
      claims.add(at);
      if (!excerpt) continue;
      const sentence = sentences.get(excerpt.text) ?? { id: sentences.size + 1, text: excerpt.text };
      sentences.set(excerpt.text, sentence);
      offers[at]?.set(sentence.id, excerpt);
    }
  }
  return { sentences: [...sentences.values()], claims, offers };
}

/** One call for all of a request's doubts. The judge can point only at sentences that it was offered for that claim. */
export async function askJudge(
  chat: ChatModel,
  doubts: readonly Doubt[],
  wholeQuestion: string,
  call: ChatCall,
): Promise<Ruling> {
  const question = wholeQuestion.slice(0, QUESTION_CHARACTERS);
  const fixed = promptTokens(judge, { question, sentences: [], claims: [] }, call.prompts);
  const packed = pack(doubts, chat.maxInputTokens - fixed);
  const claims = doubts.flatMap(({ text }, at) =>
    packed.claims.has(at) ? [{ id: at + 1, text, sentences: [...(packed.offers[at]?.keys() ?? [])] }] : [],
  );
  if (claims.length === 0) return { backing: [], relevant: true };
  const { verdicts, relevant } = await predict(
    chat,
    judge,
    { question, sentences: packed.sentences, claims },
    call,
  );
  const backing = packed.offers.map((offered, at) => {
    const verdict = verdicts.find(({ claim }) => claim === at + 1);
    return verdict?.supported ? [...new Set(verdict.sentences)].flatMap((id) => offered.get(id) ?? []) : [];
  });
  return { backing, relevant };
}
