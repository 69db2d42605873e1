import { readFile } from 'node:fs/promises';
import type { Half } from '@shirabe/cli/scoring';
import { parseOrRefuse } from '@shirabe/contracts';
import { z } from 'zod';

export const Query = z.object({
  question: z.string(),
  relevant: z.array(z.string()),
  answers: z.array(z.string()).default([]),
  answerable: z.boolean().default(true),
  answer_in_text: z.boolean().default(true),
});
export type Query = z.infer<typeof Query>;

export async function readLines<Row>(path: string, schema: z.ZodType<Row>): Promise<Row[]> {
  const lines = (await readFile(path, 'utf8')).split('\n').filter((line) => line.trim());
  return lines.map((line, at) => parseOrRefuse(schema, JSON.parse(line), `${path}:${at + 1}`));
}

export { halfOf, type Half } from '@shirabe/cli/scoring';

export function byHalf<Result extends { half: Half }, Summary>(
  results: Result[],
  summarise: (some: Result[]) => Summary,
): Record<string, Summary> {
  const of = (wanted: Half) => summarise(results.filter(({ half }) => half === wanted));
  return { tuning: of('tuning'), 'held out': of('held out'), all: summarise(results) };
}
