import { DEFAULT_EMBEDDING, type EmbeddingSettings, type Settings } from '@shirabe/contracts';
import {
  createEmbedder,
  createEmbedders,
  type Embedder,
  type EmbedderOptions,
  type Embedders,
} from '@shirabe/models';
import type { Log } from '@shirabe/telemetry';
import { downloadBar } from '../output/progress.ts';

export function sectionOf(name: string): string {
  return name === DEFAULT_EMBEDDING ? 'embedding' : `embedding_models.${name}`;
}

/** The default model starts to load at once, and each of the others when a collection needs it. */
export function startEmbedders(
  { embedding, embedding_models, cache }: Settings,
  log: Log,
): { embedder: Embedder; embedders: Embedders; close(): Promise<void> } {
  const optionsFor = (name: string, { model }: EmbeddingSettings = embedding): EmbedderOptions => {
    const bar = downloadBar(model);
    return {
      cache,
      section: sectionOf(name),
      onProgress: bar.update,
      onChange(state) {
        bar.stop();
        if (state.status === 'ready') log.info(`The embedding model ${state.model.name} is ready`);
        if (state.status === 'unavailable') log.warn(`Searching by keyword alone for now. ${state.reason}`);
      },
    };
  };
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
