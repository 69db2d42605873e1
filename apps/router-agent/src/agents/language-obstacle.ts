import type { Degradation } from '@shirabe/contracts';
import { languageNames, languageOf } from '@shirabe/language';

/** Any real collection has the odd document in the other language, or one that looks it. */
const MOST = 0.6;

/** What to say when a question found nothing, and there are documents in a language that the search could not cross to. */
export function languageObstacle(
  question: string,
  collections: { collection: string; beyond_reach: number }[],
): { degraded: Degradation; text?: string; isOnlyCause: boolean } | undefined {
  const from = (least: number) =>
    collections.filter(({ beyond_reach }) => beyond_reach >= least).map(({ collection }) => collection);
  const [some, most, whole] = [from(Number.MIN_VALUE), from(MOST), from(1)];
  if (some.length === 0) return undefined;
  const asked = languageOf(question);
  const other = languageNames[asked === 'en' ? 'ja' : 'en'];
  const isAll = most.length === whole.length;
  const text = {
    en: `${isAll ? 'The' : 'Most'} documents in ${most.join(', ')} are in Japanese, and the search can't cross from one language to another. Ask in Japanese, or have a multilingual embedding model set up.`,
    ja: `${most.join('、')} の文書${isAll ? '' : 'の多く'}は英語で書かれており、言語をまたぐ検索はできません。英語で質問するか、多言語の埋め込みモデルを設定してください。`,
  }[asked];
  return {
    degraded: {
      component: 'embedding_model',
      code: 'unsupported_language',
      detail: `The ${other} documents in ${some.join(', ')} can't be searched in ${languageNames[asked]}, as no embedding model there reads both languages. Ask in ${other}, or set a multilingual embedding.model.`,
    },
    text: most.length > 0 ? text : undefined,
    isOnlyCause: whole.length === collections.length,
  };
}
