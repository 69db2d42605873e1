import { languageNames, languageOf, type Language } from '@shirabe/language';
import type { Finding } from './ingestion.ts';
import type { Trial } from './trial.ts';

/** The losses that come of sharing too little with the question. */
const FOR_LACK_OF_A_MATCH = ['not_chosen', 'not_retrieved', 'outranked', 'below_threshold', 'outweighed'];

/** No threshold or description would bring back a document that no query could read, so the language is named instead. */
export async function blameLanguage(
  finding: Finding,
  { searches }: Trial,
  { question, language }: { question: string; language?: Language },
  canCross: () => Promise<boolean>,
): Promise<Finding> {
  const tried = [question, ...searches.map(({ query }) => query)].map(languageOf);
  if (!language || tried.includes(language) || !FOR_LACK_OF_A_MATCH.includes(finding.cause)) return finding;
  if (await canCross()) return finding;
  return {
    verdict: 'retrieval',
    cause: 'other_language',
    detail: `It is in ${languageNames[language]} and the question is in ${languageNames[languageOf(question)]}, and its collection has no embedding model that reads both.`,
    remedy: `Ask in ${languageNames[language]}, or set a multilingual embedding.model.`,
  };
}
