// Two languages share no words, so only an embedding model that reads both can match their sentences.
import type { CheckRequest } from '@shirabe/contracts';
import { cosine, type Embedder, type EmbeddingModel } from '@shirabe/models';
import type { Backing } from './examine.ts';
import type { Excerpt, Finding } from './finding.ts';

/** Similarities on the default model's scale, where unrelated texts have 0.03 and an answer to a question 0.56. */
const ON_THE_SUBJECT = 0.2;
const SAME_STATEMENT = 0.7;
const MOST_SENTENCES = 300;

export type Similarity = (a: string, b: string) => Promise<number>;

export function similarityBy(
  embedder: Embedder,
  { similarity }: EmbeddingModel,
  signal: AbortSignal,
): Similarity {
  return async (a, b) => {
    signal.throwIfAborted();
    // As queries, they are cached, and go ahead of any ingestion.
    const value = cosine(await embedder.embedQuery(a), await embedder.embedQuery(b));
    return similarity.offset + similarity.scale * value;
  };
}

/** Whether any of the claims, or the start of the passage behind one, is on the question's subject. */
export async function isOnSubject(
  { question = '', claims, sources }: CheckRequest,
  findings: readonly Finding[],
  similarity: Similarity,
): Promise<boolean> {
  const passages = findings
    .flatMap(({ support }) => support)
    .map(({ source }) => `${sources[source]?.context ?? ''}\n${sources[source]?.text.slice(0, 1000) ?? ''}`);
  for (const text of [...new Set([...claims.map((claim) => claim.text), ...passages])].slice(
    0,
    MOST_SENTENCES,
  )) {
    if ((await similarity(question, text)) >= ON_THE_SUBJECT) return true;
  }
  return false;
}

/** For each claim whose sources are in the other language, the sentence that it seems to translate. */
export async function findOriginals(
  { claims }: CheckRequest,
  findings: readonly Finding[],
  similarity: Similarity,
): Promise<Backing[]> {
  const read = new Set<string>();
  const originals = [];
  for (const [at, { isForeign, excerpts = [] }] of findings.entries()) {
    if (!isForeign) continue;
    const text = claims[at]?.text ?? '';
    let best: { excerpts: Excerpt[]; value: number } = { excerpts: [], value: SAME_STATEMENT };
    for (const excerpt of excerpts) {
      if (read.add(text).add(excerpt.text).size > MOST_SENTENCES) return originals;
      const value = await similarity(text, excerpt.text);
      if (value >= best.value) best = { excerpts: [excerpt], value };
    }
    originals.push({ at, excerpts: best.excerpts });
  }
  return originals;
}
