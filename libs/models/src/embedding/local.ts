import { ShirabeError, type EmbeddingSettings } from '@shirabe/contracts';
import PQueue from 'p-queue';
import type { Embedder, EmbedderOptions } from './embedder.ts';
import { startLoader } from './loader.ts';
import type { TextKind } from './onnx-process.ts';
import { cacheQueries } from './query-cache.ts';

const NO_MODEL =
  'There is no embedding model. Set embedding.model to search by meaning as well as by keyword.';

/** Embeds with an ONNX model in a child process, and starts to load it at once. */
export function createLocalEmbedder(settings: EmbeddingSettings, options: EmbedderOptions): Embedder {
  const loader = startLoader(settings, options);
  const queue = new PQueue({ concurrency: 1 });

  async function embed(text: string, kind: TextKind): Promise<Float32Array> {
    await loader.firstAttempt;
    try {
      const onnx = loader.process();
      if (onnx) return await onnx.embed(text, kind);
    } catch (error) {
      await loader.fail(error);
    }
    const state = loader.state();
    throw new ShirabeError('unavailable', state.status === 'unavailable' ? state.reason : NO_MODEL);
  }

  return {
    state: () => loader.state(),
    settled: () => loader.firstAttempt.then(() => loader.state()),

    embedQuery: cacheQueries((text) => queue.add(() => embed(text, 'query'), { priority: 1 })),

    // One at a time: a quantised model scales by the whole batch, so a vector would depend on its batch-mates.
    // It also leaves a question only one passage to wait for.
    async embedPassages(texts, signal) {
      const vectors: Float32Array[] = [];
      for (const text of texts) {
        signal?.throwIfAborted();
        vectors.push(await queue.add(() => embed(text, 'passage')));
      }
      return vectors;
    },

    close: () => loader.close(),
  };
}
