import { basename, join } from 'node:path';
import { halfOf, type Half } from '@shirabe/cli/scoring';
import { questionKeywords } from '@shirabe/language';
import { z } from 'zod';
import { Query, readLines } from '../sets.ts';
import type { Oracle } from './stand-in.ts';

export interface Question {
  set: string;
  collection: string;
  question: string;
  relevant: string[];
  half: Half;
  isFollowUp: boolean;
}

const Turn = Query.extend({ history: z.array(z.unknown()).default([]) });

/** The answerable questions of sets given as FOLDER=COLLECTION, taken from each set in turn. */
export async function readQuestions(sets: string[]): Promise<Question[]> {
  const placed: [number, Question][] = [];
  for (const given of sets) {
    const [folder = '', collection = basename(folder)] = given.split('=');
    const seen = { tuning: 0, 'held out': 0 };
    for (const { question, relevant, answerable, history } of await readLines(
      join(folder, 'queries.jsonl'),
      Turn,
    )) {
      if (!answerable || relevant.length === 0) continue;
      const half = halfOf(question);
      const isFollowUp = history.length > 0;
      placed.push([
        seen[half]++,
        { set: basename(folder), collection, question, relevant, half, isFollowUp },
      ]);
    }
  }
  return placed.sort((a, b) => a[0] - b[0]).map(([, question]) => question);
}

/** A system may have clipped or corrected the question, and then the nearest one counts. */
export function oracleOf(questions: Question[]): Oracle {
  const exact = new Map(questions.map(({ question, collection }) => [question.trim(), collection]));
  const known = [...exact].map(([question, collection]) => ({
    collection,
    keywords: new Set(questionKeywords(question)),
  }));
  function nearest(question: string): string {
    const asked = new Set(questionKeywords(question));
    const shared = known.map(
      ({ keywords }) => asked.intersection(keywords).size / asked.union(keywords).size || 0,
    );
    return known[shared.indexOf(Math.max(...shared))]?.collection ?? '';
  }
  return (question) => exact.get(question.trim()) ?? nearest(question);
}
