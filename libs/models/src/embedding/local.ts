import { ShirabeError, type EmbeddingSettings } from '@shirabe/contracts';
import { LRUCache } from 'lru-cache';
import PQueue from 'p-queue';
import type { Embedder, EmbedderOptions } from './embedder.ts';
import { startLoader } from './loader.ts';

const QUERIES_KEPT = 1000;
const NO_MODEL =
  'There is no embedding model. Set embedding.model to search by meaning as well as by keyword.';

/** Embeds with an ONNX model in a child process, and starts to load it at once. */
export function createLocalEmbedder(settings: EmbeddingSettings, options: EmbedderOptions): Embedder {
  const loader = startLoader(settings, options);
  const queue = new PQueue({ concurrency: 1 });
  const queries = new LRUCache<string, Promise<Float32Array>>({ max: QUERIES_KEPT });

  async function embed(text: string): Promise<Float32Array> {
    await loader.firstAttempt;
    try {
      const onnx = loader.process();
      if (onnx) return await onnx.embed(text);
    } catch (error) {
      await loader.fail(error);
    }
    const state = loader.state();
    throw new ShirabeError('unavailable', state.status === 'unavailable' ? state.reason : NO_MODEL);
  }

  return {
    state: () => loader.state(),
    settled: () => loader.firstAttempt.then(() => loader.state()),

    async embedQuery(text) {
      let vector = queries.get(text);
      if (!vector) {
        vector = queue.add(() => embed(settings.query_prefix + text), { priority: 1 });
        queries.set(text, vector);
        vector.catch(() => queries.delete(text));
      }
      // A copy, so that a caller may change it or hand it to a worker.
      return (await vector).slice();
    },

    // One at a time: a quantised model scales by the whole batch, so a vector would depend on its batch-mates.
    // It also leaves a question only one passage to wait for.
    async embedPassages(texts, signal) {
      const vectors: Float32Array[] = [];
      for (const text of texts) {
        signal?.throwIfAborted();
        vectors.push(await queue.add(() => embed(settings.passage_prefix + text)));
      }
      return vectors;
    },

    close: () => loader.close(),
  };
}
