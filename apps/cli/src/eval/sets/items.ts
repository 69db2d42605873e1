import { createHash } from 'node:crypto';
import { AskRequest, CollectionName, GradeRequest, ShirabeError } from '@shirabe/contracts';
import { z } from 'zod';

/** Exports often number their rows, and a number is as good as its digits. */
export const Text = z.union([z.string(), z.number().transform(String)], { error: 'must be text' });

const Texts = z.preprocess((given) => [given ?? []].flat(), z.array(Text));

/** A line of queries.jsonl. */
export const Query = AskRequest.pick({ question: true, history: true })
  .strip()
  .extend({
    id: Text.optional(),
    relevant: Texts.default([]),
    answers: Texts.default([]),
    collection: CollectionName.optional(),
    answerable: z.boolean().default(true),
    answer_in_text: z.boolean().default(true),
  });

export interface Query extends z.infer<typeof Query> {
  id: string;
  /** Of each of `relevant`, where they differ. */
  grades?: number[];
}

/** A line of cases.jsonl. Its label is null until a person has given one. */
export const Case = GradeRequest.strip().extend({ id: Text.optional(), supported: z.boolean().nullable() });
export type Case = z.infer<typeof Case> & { id: string };

export interface QuestionSet {
  name: string;
  queries: Query[];
  cases: Case[];
  /** What its owner should know of how it was read. */
  notes: string[];
}

export function badSet(detail: string): ShirabeError {
  return new ShirabeError('invalid_request', detail);
}

export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
}
