import { DEFAULT_EMBEDDING, EmbeddingSettings, type Settings } from '@shirabe/contracts';
import {
  createEmbedder,
  createEmbedders,
  createEntailer,
  createReranker,
  type Embedder,
  type EmbedderOptions,
  type Embedders,
  type Entailer,
  type LoadOptions,
  type Reranker,
} from '@shirabe/models';
import type { Log } from '@shirabe/telemetry';
import { downloadBar } from '../output/progress.ts';

export function sectionOf(name: string): string {
  return name === DEFAULT_EMBEDDING ? 'embedding' : `embedding_models.${name}`;
}

/** What happens while each kind of model can't be had. */
export const WITHOUT = {
  embedding: 'Search goes by keyword alone',
  reranking: 'Search goes without reranking',
  entailment: 'Answers are graded without the entailment model',
} as const;

function reporting(role: keyof typeof WITHOUT, model: string, cache: string, log: Log): LoadOptions<unknown> {
  const bar = downloadBar(model);
  return {
    cache,
    onProgress: bar.update,
    onChange(state) {
      bar.stop();
      if (state.status === 'ready') log.info(`The ${role} model ${model} is ready`);
      if (state.status === 'unavailable') log.warn(`${WITHOUT[role]} for now. ${state.reason}`);
    },
  };
}

export function startReranker({ reranking, cache }: Settings, log: Log): Reranker {
  return createReranker(reranking, reporting('reranking', reranking.model, cache, log));
}

export function startEntailer({ entailment, cache }: Settings, log: Log): Entailer {
  return createEntailer(entailment, reporting('entailment', entailment.model, cache, log));
}

/** An evaluator on its own has a use for the embedding model only if that may read both languages. */
export function startMultilingualEmbedder({ embedding, cache }: Settings, log: Log): Embedder | undefined {
  const { model, languages, base_url } = embedding;
  const isEnglish = languages
    ? languages.length < 2
    : base_url !== undefined || model === EmbeddingSettings.parse({}).model;
  return isEnglish ? undefined : createEmbedder(embedding, reporting('embedding', model, cache, log));
}

/** The default model starts to load at once, and each of the others when a collection needs it. */
export function startEmbedders(
  { embedding, embedding_models, cache }: Settings,
  log: Log,
): { embedder: Embedder; embedders: Embedders; close(): Promise<void> } {
  const optionsFor = (name: string, { model } = embedding): EmbedderOptions => ({
    ...reporting('embedding', model, cache, log),
    section: sectionOf(name),
  });
  const embedder = createEmbedder(embedding, optionsFor(DEFAULT_EMBEDDING));
  const embedders = createEmbedders(embedding_models, (name) => optionsFor(name, embedding_models[name]));
  return {
    embedder,
    embedders,
    async close() {
      await Promise.all([embedder.close(), embedders.close()]);
    },
  };
}
