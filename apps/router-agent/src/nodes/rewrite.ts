import { counter } from '@shirabe/telemetry';
import { correctSpelling, headingTerms, rephrase, respell } from '../agents/rewriter.ts';
import type { Query } from '../state/answer-state.ts';
import type { Node, NodeContext } from './node.ts';

const rewritten = counter('rewrites_total', 'Rewrites of queries that found too little.', ['kind']);

async function withAddedTerms(
  { text, results = [] }: Query,
  { library, transcript }: NodeContext,
): Promise<Query> {
  // Only passages that share some of the question's words can suggest others.
  const nearest = results.flatMap(({ matches }) =>
    matches.filter(({ matched }) => matched.length > 1).slice(0, 2),
  );
  const passages = (await library.passages(nearest)).filter((passage) => passage !== undefined);
  const added = headingTerms(text, passages);
  if (added) transcript.read(passages.map(({ source }) => source));
  return { text, added, widened: true };
}

/** Spelling comes first, as it is sure and free. Whatever follows it is the last try. */
export const rewrite: Node = async ({ question, queries, rewrites }, context) => {
  const { library, chat, transcript } = context;
  const failed = queries.filter(({ answerable }) => !answerable);
  const kept = queries.filter(({ answerable }) => answerable);

  const found = await library.passages(
    failed.flatMap(({ results = [] }) => results.flatMap(({ matches }) => matches)),
  );
  const asked = failed.map(({ text }) => text).join(' ');
  const corrections = await correctSpelling(
    asked,
    (words) => library.spell(words),
    found.map((passage) => passage?.text).join(' '),
  );
  if (corrections.size > 0) {
    const standalone = respell(question, corrections);
    const detail = [...corrections].map(([typed, meant]) => `${typed} → ${meant}`).join(', ');
    await transcript.step('rewrite', `Corrected the spelling: ${detail}`, { standalone });
    rewritten.inc({ kind: 'spelling' });
    return {
      question: standalone,
      queries: queries.map((query) =>
        query.answerable ? query : { text: respell(query.text, corrections) },
      ),
      rewrites: rewrites + 1,
    };
  }

  const rephrased = await chat.attempt((model) => rephrase(model, asked));
  const next = rephrased
    ? rephrased.map((text) => ({ text }))
    : await Promise.all(failed.map((query) => withAddedTerms(query, context)));
  const added = next.flatMap((query: Query) => query.added ?? []).join(' ');
  await transcript.step(
    'rewrite',
    rephrased
      ? `Rephrased as "${rephrased.join('", "')}"`
      : `Widened the search${added ? ` and added "${added}"` : ''}`,
  );
  rewritten.inc({ kind: rephrased ? 'rephrased' : 'widened' });
  return {
    queries: [...kept, ...next],
    rewrites: rewrites + 1,
    canRewrite: false,
    rephrased: rephrased !== undefined,
  };
};
