import type { Turn } from '@shirabe/contracts';
import { languageNames, languageOf, withMarkers } from '@shirabe/language';
import { signature, write } from '@shirabe/models';
import { z } from 'zod';
import { clipQuestion, recentTurns, type Model } from './model.ts';

// What Shirabe says in its own voice, when the reply is not from the documents.

const thanks =
  /^(?:(?:ok(?:ay)? )?(?:thanks|thank you)(?: a lot| so much| very much)?|(?:どうも)?ありがとう(?:ございます|ございました)?)$/;
const hello =
  /^(?:(?:hi|hello|hey|good (?:morning|afternoon|evening))(?: there| shirabe)?(?: how are you)?|how are you|who are you|what can you do|こんにちは|こんばんは|おはよう(?:ございます)?|はじめまして)$/;
const aboutMyQuestion =
  /^what (?:did i (?:just )?(?:ask|say)(?: you)?(?: before| earlier)?|was my (?:last|previous) question)$|^(?:私は)?(?:さっき|先ほど|前に)(?:私は)?(?:何を|何と)(?:聞|質問|尋ね)\p{sc=Hiragana}*$|^(?:さっき|先ほど|前)の質問は(?:何\p{sc=Hiragana}*)?$/u;
const aboutYourAnswer =
  /^(?:what did you (?:just )?say|what was your (?:last|previous) answer|(?:can you |please )?(?:repeat that|say that again|summari[sz]e (?:our|this) conversation)(?: please)?)$|^(?:もう一度(?:言って|お願い)|(?:これまでの|この)会話を(?:要約|まとめ))(?:\p{sc=Hiragana}|下)*$/u;

function bare(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{P}\p{S}]+/gu, ' ')
    .trim();
}

export function smallTalk(question: string): 'greeting' | 'conversation' | undefined {
  const text = bare(question);
  if (hello.test(text) || thanks.test(text)) return 'greeting';
  return aboutMyQuestion.test(text) || aboutYourAnswer.test(text) ? 'conversation' : undefined;
}

export function greeting(question: string): string {
  const reply = thanks.test(bare(question))
    ? { en: "You're welcome.", ja: 'どういたしまして。' }
    : {
        en: "Hello. Ask me about your team's documents, and I'll answer with citations.",
        ja: 'こんにちは。チームの文書について質問してください。出典を付けてお答えします。',
      };
  return reply[languageOf(question)];
}

/** A direct reply has no citations, so an earlier answer's markers would point at nothing. */
function withoutMarkers(text: string): string {
  return withMarkers(text.replace(/ ?\[\d+\]/g, ''), []);
}

export function recall(question: string, turns: Turn[]): string {
  const role = aboutMyQuestion.test(bare(question)) ? 'user' : 'assistant';
  const said = turns.findLast((turn) => turn.role === role)?.content;
  const language = languageOf(question);
  if (said === undefined) return { en: 'Nothing has been said yet.', ja: 'まだ会話はありません。' }[language];
  const lead = {
    user: { en: 'You asked: ', ja: 'ご質問：' },
    assistant: { en: 'I said: ', ja: '先ほどの回答：' },
  };
  return `${lead[role][language]}${withoutMarkers(said)}`;
}

export function abstention(
  question: string,
  { unreached, searchedAny }: { unreached: string[]; searchedAny: boolean },
): string {
  const names = unreached.join(', ');
  const notFound = { en: "The documents don't say.", ja: '文書には記載が見つかりませんでした。' };
  const partly = {
    en: `I could not reach ${names}, where the answer may be. The other documents don't give it.`,
    ja: `${names} に接続できず、確認できませんでした。ほかの文書には答えがありません。`,
  };
  const empty = { en: 'There are no documents to answer from.', ja: '回答に使える文書がありません。' };
  return (unreached.length > 0 ? partly : searchedAny ? notFound : empty)[languageOf(question)];
}

const input = z.object({ conversation: z.array(z.string()), message: z.string(), language: z.string() });

const conversationalist = signature({
  name: 'conversationalist',
  description: 'Answers a question about the conversation so far.',
  instructions: 'Reply briefly, in the given language, using only what was said in the conversation.',
  input,
  output: z.string(),
});

const generalist = signature({
  name: 'generalist',
  description: 'Answers from general knowledge when the documents do not.',
  instructions:
    "The team's documents do not answer this. Reply briefly from general knowledge, in the given language. " +
    'You know nothing of this company: if the question is about it, say that its documents do not tell.',
  input,
  output: z.string(),
});

export async function converse(
  model: Model,
  message: string,
  turns: Turn[],
  fromGeneralKnowledge: boolean,
): Promise<string | undefined> {
  const brief = {
    conversation: recentTurns(model, turns),
    message: clipQuestion(model, message),
    language: languageNames[languageOf(message)],
  };
  let reply = '';
  for await (const piece of write(
    model.chat,
    fromGeneralKnowledge ? generalist : conversationalist,
    brief,
    model.call,
  )) {
    reply = 'discard' in piece ? '' : reply + piece.text;
  }
  return withoutMarkers(reply) || undefined;
}
