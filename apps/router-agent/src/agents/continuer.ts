import type { Turn } from '@shirabe/contracts';
import { contentWords, languageOf } from '@shirabe/language';
import type { QuotablePassage, Quote } from './quoter.ts';
import { statementsIn } from './statements.ts';

// "What happens after that?" names nothing to look for. With no chat model, it is answered by reading on.

const asksForMore = new RegExp(
  '^(?:(?:and|so|ok(?:ay)?) )?(?:' +
    '(?:then )?what(?: s| is| happens| happened| comes| do (?:i|we) do)? (?:next|then|after(?:wards?| that| this)?)|' +
    'what(?: s| is) the next step|then what(?: happens)?|then|after that|next|' +
    '(?:can you |please )?(?:tell me more|go on|continue)(?: about (?:it|that|this))?|(?:what|anything) else' +
    ')(?: please)?$|' +
    '^(?:では|じゃあ)? ?(?:その後|そのあと|その次|次|それから|続き|[他ほ]か?に|もっと詳しく)(?:何|教え|下さ|起[きこ]|\\p{sc=Hiragana}| )*$',
  'u',
);

/** Neither holds a keyword, so the search goes by the last answer alone. */
const LEAD = { en: 'And after that?', ja: 'それから？' };
const SOUGHT_WORDS = 8;
const MOST_SENTENCES = 2;
const LONGEST_ASKING = 60;

const marker = /\[\d+\]/g;

function squeezed(text: string): string {
  return text.replace(marker, '').replace(/[^\p{L}\p{N}]/gu, '');
}

/** The cited part of the last reply. */
function lastAnswer(turns: Turn[]): string[] {
  const reply = turns.findLast(({ role }) => role === 'assistant')?.content ?? '';
  return reply
    .split(marker)
    .slice(0, -1)
    .filter((sentence) => squeezed(sentence) !== '');
}

/** A question that finds the passage where the last answer stopped, if this one only asks for more. */
export function askOnward(question: string, turns: Turn[]): string | undefined {
  const bare = question
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{P}]+/gu, ' ')
    .trim();
  if (bare.length > LONGEST_ASKING || !asksForMore.test(bare)) return undefined;
  const words = contentWords(lastAnswer(turns).at(-1)?.slice(-1000) ?? '').slice(-SOUGHT_WORDS);
  return words.length > 0 ? `${LEAD[languageOf(question)]} (${words.join(' ')})` : undefined;
}

/** For a question from `askOnward`: the sentences after those last quoted, which may be none. Otherwise undefined. */
export function quoteOnward(
  question: string,
  turns: Turn[],
  passages: QuotablePassage[],
): Quote[] | undefined {
  if (!Object.values(LEAD).some((lead) => question.startsWith(`${lead} (`))) return undefined;
  const told = squeezed(lastAnswer(turns).join(''));
  for (const { place, text, context } of passages) {
    const statements = statementsIn(text, context).filter((one) => squeezed(one.text) !== '');
    const last = statements.findLastIndex((one) => told.endsWith(squeezed(one.text)));
    if (last < 0) continue;
    return statements.slice(last + 1, last + 1 + MOST_SENTENCES).map((next, at) => ({
      place,
      span: next.span,
      text: next.text,
      gap: /[.!。]$/.test(statements[last + at]?.text ?? '') ? '' : '\n',
    }));
  }
  return undefined;
}
