import { readFile } from 'node:fs/promises';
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
