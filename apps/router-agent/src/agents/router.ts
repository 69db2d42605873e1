import type { Probe, Tuning } from '@shirabe/contracts';
import { questionKeywords } from '@shirabe/language';
import { predict, signature } from '@shirabe/models';
import { z } from 'zod';
import { complements } from './assessor.ts';
import { clipQuestion, type Model } from './model.ts';

export interface Option extends Probe {
  /** The collection's description. */
  about: string;
}

export interface Choice {
  collections: string[];
  reason: string;
}

const MOST_COLLECTIONS = 3;

function logOdds(chance: number): number {
  const bounded = Math.min(Math.max(chance, 1e-4), 1 - 1e-6);
  return Math.log(bounded / (1 - bounded));
}

/** Picks the best collection, and any that is close behind it or holds the part of the question that it lacks. */
export function chooseByProbes(
  query: string,
  options: Option[],
  tuning: Tuning['routing'],
): Choice & { widened: string[]; unsure: boolean } {
  const ranked = options
    .map((option) => ({
      ...option,
      score: logOdds(option.evidence) + tuning.description_weight * option.description,
    }))
    .sort((a, b) => b.score - a.score);
  const widened = ranked.slice(0, MOST_COLLECTIONS + 1).map(({ collection }) => collection);
  const [best, ...rest] = ranked;
  if (!best)
    return { collections: [], widened, unsure: false, reason: 'No collection has documents to search.' };

  const keywords = questionKeywords(query).length;
  const others = rest
    .filter(
      ({ score, matched }) =>
        best.score - score <= tuning.margin || complements(matched, best.matched, keywords),
    )
    .slice(0, MOST_COLLECTIONS - 1)
    .map(({ collection }) => collection);
  const isWeak = best.evidence < tuning.sure_at;
  const first = isWeak
    ? `No collection matches clearly; ${best.collection} is nearest.`
    : `${best.collection} matches best (evidence ${best.evidence.toFixed(2)}).`;
  return {
    collections: [best.collection, ...others],
    widened,
    unsure: isWeak && others.length > 0,
    reason:
      others.length > 0 && !isWeak ? `${first} ${others.join(' and ')} may hold part of the answer.` : first,
  };
}

export const router = signature({
  name: 'router',
  description: 'Picks the collections of documents that are likely to answer a question.',
  instructions:
    'Name the one or two collections most likely to answer the question, best first. Use only names from the list.',
  input: z.object({ collections: z.array(z.string()), question: z.string() }),
  output: z.object({ collections: z.array(z.string()) }),
  context: ['collections'],
});

const MOST_LISTED = 12;

/** Undefined when the model names no collection that it was offered. */
export async function chooseByModel(
  model: Model,
  query: string,
  options: Option[],
): Promise<Choice | undefined> {
  const listed = options.toSorted((a, b) => b.description - a.description).slice(0, MOST_LISTED);
  const input = {
    collections: listed.map(({ collection, about }) => `${collection}: ${about.slice(0, 200)}`),
    question: clipQuestion(model, query),
  };
  const named = (await predict(model.chat, router, input, model.call)).collections;
  const collections = [...new Set(named)].filter((name) =>
    listed.some(({ collection }) => collection === name),
  );
  if (collections.length === 0) return undefined;
  return {
    collections: collections.slice(0, MOST_COLLECTIONS),
    reason: 'No collection matched clearly, so the chat model chose by their descriptions.',
  };
}
