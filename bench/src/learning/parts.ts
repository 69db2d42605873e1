import { hash } from 'node:crypto';
import { basename, join } from 'node:path';
import { pairedDifference } from '@shirabe/cli/scoring';
import { groupQuestions } from '@shirabe/evaluator/learning/duplicates';
import { Query, readLines } from '../sets.ts';

export interface Claim extends Query {
  /** Shared with its near twins. */
  group: number;
}

export async function readClaims(folder: string): Promise<{ collection: string; claims: Claim[] }> {
  const all = await readLines(join(folder, 'queries.jsonl'), Query);
  const queries = all.filter(({ relevant, answerable }) => answerable && relevant.length > 0);
  const groups = await groupQuestions(queries.map(({ question }) => question));
  return {
    collection: basename(folder),
    claims: queries.map((query, at) => ({ ...query, group: groups[at] ?? 0 })),
  };
}

/** From 0 to 1, and always the same for the same words. */
export function lot(...words: (string | number)[]): number {
  return hash('sha256', words.join(' '), 'buffer').readUInt32BE() / 2 ** 32;
}

/** Two thirds to give feedback on, and the rest. Twins fall where they may, as users' questions would. */
export function thirds(claims: Claim[], seed: number): { rated: Claim[]; rest: Claim[] } {
  const drawn = claims.map((claim, at) => ({ claim, lot: lot(seed, at) })).sort((a, b) => a.lot - b.lot);
  const shuffled = drawn.map(({ claim }) => claim);
  const cut = Math.round((2 * claims.length) / 3);
  return { rated: shuffled.slice(0, cut), rest: shuffled.slice(cut) };
}

/** The parts of the rest that figures are given for. */
export function partsOf(rated: Claim[], rest: Claim[]): Record<string, Claim[]> {
  const groups = new Set(rated.map(({ group }) => group));
  const documents = new Set(rated.flatMap(({ relevant }) => relevant));
  return {
    all: rest,
    'no near twin': rest.filter(({ group }) => !groups.has(group)),
    'documents unrated': rest.filter(({ relevant }) => !relevant.some((id) => documents.has(id))),
  };
}

export function signed(value: number): string {
  return `${value < 0 ? '' : '+'}${value.toFixed(3)}`;
}

export function changeIn(after: number[], before: number[]): string {
  const { value, low, high } = pairedDifference(after, before);
  return `${signed(value)} (${signed(low)} to ${signed(high)})`;
}
