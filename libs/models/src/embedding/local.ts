import { createHash } from 'node:crypto';
import { basename, extname, join } from 'node:path';
import type { EmbeddingSettings } from '@shirabe/contracts';
import PQueue from 'p-queue';
import { startLoader, type ModelKind } from '../local/loader.ts';
import type { Embedder, EmbedderOptions, EmbeddingModel, TextKind } from './embedder.ts';
import { measureLanguages } from './languages.ts';
import type { EmbeddingInput, EmbeddingShape } from './onnx.worker.ts';
import { cacheQueries } from './query-cache.ts';
import { isReferenceModel, measureSimilarity, UNCHANGED } from './similarity.ts';

function kindOf(
  settings: EmbeddingSettings,
): ModelKind<EmbeddingModel, EmbeddingShape, EmbeddingInput, Float32Array> {
  const { model, dtype, pooling, window, query_prefix, passage_prefix, languages } = settings;
  const isReference = isReferenceModel(settings);
  return {
    role: 'embedding',
    task: 'feature extraction',
    absent: 'There is no embedding model. Set embedding.model to search by meaning as well as by keyword.',
    worker: new URL(`./onnx.worker${extname(import.meta.url)}`, import.meta.url),
    async describe({ folder, digests }, shape, run) {
      const embed = (texts: string[], kind: TextKind): Promise<Float32Array[]> =>
        Promise.all(texts.map((text) => run({ text, kind })));
      const rest = createHash('sha256').update(
        JSON.stringify([digests, window, query_prefix, passage_prefix]),
      );
      return {
        id: `${basename(model)}:${dtype}:${pooling}:${rest.digest('hex').slice(0, 16)}`,
        name: model,
        languages: languages ?? (isReference ? ['en'] : await measureLanguages(embed)),
        tokenizer: { json: join(folder, 'tokenizer.json'), config: join(folder, 'tokenizer_config.json') },
        ...shape,
        similarity: isReference ? UNCHANGED : await measureSimilarity(embed),
      };
    },
  };
}

/** Embeds with an ONNX model in a child process, and starts to load it at once. */
export function createLocalEmbedder(settings: EmbeddingSettings, options: EmbedderOptions): Embedder {
  const loader = startLoader(kindOf(settings), settings, options);
  const queue = new PQueue({ concurrency: 1 });
  // What arrives is a view into the whole message; callers store `vector.buffer`.
  const embed = async (text: string, kind: TextKind): Promise<Float32Array> =>
    new Float32Array(await loader.run({ text, kind }));

  return {
    state: () => loader.state(),
    settled: () => loader.settled(),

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
