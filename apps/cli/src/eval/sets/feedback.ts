import type { Feedback } from '@shirabe/contracts';
import { uniq } from 'es-toolkit';
import type { Query } from './items.ts';

type Line = Pick<Query, 'id' | 'question' | 'relevant' | 'answers' | 'collection' | 'answerable'>;

/** A line of queries.jsonl, or none if the rating doesn't say what was right. */
export function asQuery({
  run_id,
  rating,
  agent,
  status,
  question,
  correction,
  documents,
  cited,
}: Feedback): Line[] {
  const right = documents.length > 0 || rating === 'down' ? documents : cited;
  const answers = correction?.trim() ? [correction] : [];
  const answerable = right.length + answers.length > 0;
  // Another agent's input is no question, and `eval` would put it to the wrong one.
  if (agent !== 'answer' || (!answerable && (rating === 'down' || status !== 'abstained'))) return [];
  const collections = uniq(right.map(({ collection }) => collection));
  return [
    {
      id: run_id,
      question,
      relevant: uniq(right.map(({ document_id }) => document_id)),
      answers,
      collection: collections.length === 1 ? collections[0] : undefined,
      answerable,
    },
  ];
}
