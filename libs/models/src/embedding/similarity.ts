import { basename } from 'node:path';
import type { EmbeddingSettings } from '@shirabe/contracts';
import type { EmbeddingModel, TextKind } from './embedder.ts';
import { PAIRS } from './similarity-pairs.ts';
import { cosine } from './vectors.ts';

type Similarity = EmbeddingModel['similarity'];

export const UNCHANGED: Similarity = { offset: 0, scale: 1 };

/** The mean cosines that all-MiniLM-L6-v2 gives for `PAIRS`. */
const REFERENCE = { related: 0.558, unrelated: 0.03 };
/** Within this, it is that model under another name. */
const TOLERANCE = 0.01;

export function isReferenceModel({
  model,
  pooling,
  query_prefix,
  passage_prefix,
}: EmbeddingSettings): boolean {
  return basename(model) === 'all-MiniLM-L6-v2' && pooling === 'mean' && !query_prefix && !passage_prefix;
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Finds the line that takes a model's cosines for related and for unrelated texts to the default model's. */
export async function measureSimilarity(
  embed: (texts: string[], kind: TextKind) => Promise<Float32Array[]>,
): Promise<Similarity> {
  const questions = await embed(
    PAIRS.map(([question]) => question),
    'query',
  );
  const passages = await embed(
    PAIRS.map(([, passage]) => passage),
    'passage',
  );
  const rows = questions.map((question) => passages.map((passage) => cosine(question, passage)));
  const others = rows.flatMap((row, at) => row.toSpliced(at, 1));
  const related = mean(rows.map((row, at) => row[at] ?? 0));
  const unrelated = mean(others);

  if (Math.max(Math.abs(related - REFERENCE.related), Math.abs(unrelated - REFERENCE.unrelated)) < TOLERANCE)
    return UNCHANGED;
  const noise = Math.sqrt(mean(others.map((value) => (value - unrelated) ** 2)));
  // Stretching a model that can't tell the pairs apart would make evidence of noise, so keywords decide.
  if (related - unrelated <= Math.max(noise, TOLERANCE))
    return { offset: (REFERENCE.related + REFERENCE.unrelated) / 2, scale: 0 };
  const scale = (REFERENCE.related - REFERENCE.unrelated) / (related - unrelated);
  return { offset: REFERENCE.unrelated - scale * unrelated, scale };
}
