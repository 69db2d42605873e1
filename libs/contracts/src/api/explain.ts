import { z } from 'zod';
import { Role } from '../caller.ts';
import { CollectionName, Degradation, Groups, label } from './fields.ts';
import { AskRequest, Run, StepEvent, Usage } from './runs.ts';

export const ExplainRequest = AskRequest.pick({
  question: true,
  collections: true,
  filter: true,
  history: true,
})
  .extend({
    expect: label(1000).describe('The document that should answer: its id, or the end of its path.'),
    collection: CollectionName.optional().describe('The one that holds it, if several have such an id.'),
    phrase: z
      .string()
      .max(1000)
      .regex(/[\p{L}\p{N}]/u, 'must hold a letter or a digit')
      .optional()
      .describe('Words of the document that answer. Only the passages that hold them are followed.'),
    as: z
      .strictObject({ role: Role.default('reader'), groups: Groups.default([]) })
      .optional()
      .describe('For an admin: explain what a caller with this role and these groups would get.'),
  })
  .meta({ id: 'ExplainRequest' });
export type ExplainRequest = z.infer<typeof ExplainRequest>;

const Rank = z.int().nullable();

export const SearchRanks = z
  .object({
    query: z.string(),
    keywords: Rank,
    vectors: Rank,
    fused: Rank,
    reranked: Rank.optional().describe('Left out when no reranker ran.'),
    evidence: z.number().nullable().describe('From 0 to 1, if the search returned the passage.'),
  })
  .describe("The rank of the document's best passage at each stage of one search; null if it wasn't there.");
export type SearchRanks = z.infer<typeof SearchRanks>;

export const Explanation = z
  .object({
    verdict: z
      .enum([
        'parsing',
        'permissions',
        'routing',
        'retrieval',
        'reranking',
        'evidence',
        'token_budget',
        'answer',
        'cited',
      ])
      .describe('The step that lost the document, or `cited`.'),
    cause: z.string().describe('Stable. New causes may appear.'),
    detail: z.string(),
    remedy: z.string(),
    document: z.object({ collection: z.string(), document_id: z.string() }).nullable(),
    searches: z.array(SearchRanks).describe("Those of the document's collection, in order."),
    trial: Run.pick({ status: true, answer: true, citations: true, route: true })
      .extend({ steps: z.array(StepEvent) })
      .nullable()
      .describe('What the answer graph did. Null when the document was lost before any question.'),
    usage: Usage,
    degraded: z.array(Degradation),
  })
  .meta({ id: 'Explanation' });
export type Explanation = z.infer<typeof Explanation>;

/** A path as people type it, in the form that ids have. */
export function typedPath(name: string): string {
  return name
    .normalize('NFC')
    .trim()
    .replaceAll('\\', '/')
    .replace(/^\.?\//, '');
}

function endsOf(path: string): string[] {
  const parts = path.split('/');
  return parts.map((_, at) => parts.slice(at).join('/'));
}

/** For a path from a disk's root, as a file manager copies it: the ids that it may end in, longest first. */
export function idsWithin(name: string): string[] {
  return /^(?:[a-z]:|~)?[\\/]/i.test(name.trim()) ? endsOf(typedPath(name)) : [];
}

/**
 * Finds documents by what people call them. `docs/runbooks/billing.md` goes by that id, by the end of its path,
 * by either without its extension or in another case, and by its path on a disk. Only the closest kind of match counts.
 */
export function documentFinder<Item extends { document_id: string }>(
  items: readonly Item[],
): (name: string) => Item[] {
  const indexBy = (namesOf: (id: string) => string[]): Map<string, { item: Item }[]> =>
    Map.groupBy(
      items.flatMap((item) => namesOf(item.document_id).map((name) => ({ name, item }))),
      ({ name }) => name,
    );
  const byId = indexBy((id) => [id]);
  const byPath = indexBy(endsOf);
  const stemsOf = (id: string) => endsOf(id.replace(/\.[a-z][a-z\d]{0,7}$/i, ''));
  const byStem = indexBy(stemsOf);
  const inAnyCase = indexBy((id) => [
    ...new Set([...endsOf(id.toLowerCase()), ...stemsOf(id.toLowerCase())]),
  ]);
  return (name) => {
    const path = typedPath(name);
    const found =
      byId.get(name) ??
      byId.get(path) ??
      byPath.get(path) ??
      byStem.get(path) ??
      inAnyCase.get(path.toLowerCase()) ??
      idsWithin(name)
        .map((id) => byId.get(id))
        .find(Boolean) ??
      [];
    return found.map(({ item }) => item);
  };
}
