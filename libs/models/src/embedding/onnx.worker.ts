import type { EmbeddingSettings } from '@shirabe/contracts';
import type { ModelSpec } from '../local/onnx-process.ts';
import { openNetwork, serveModel, type OpenModel } from '../local/serve-model.ts';
import type { TextKind } from './embedder.ts';
import { meanOf, type Part } from './vectors.ts';

export interface EmbeddingShape {
  dimensions: number;
  maxTokens: number;
}

export interface EmbeddingInput {
  text: string;
  kind: TextKind;
}

async function open(
  spec: ModelSpec<EmbeddingSettings>,
): Promise<OpenModel<EmbeddingShape, EmbeddingInput, Float32Array>> {
  const { settings } = spec;
  const network = await openNetwork(spec, 'AutoModel');
  const { tokenizer, window } = network;
  const { Tensor, mean_pooling } = await import('@huggingface/transformers');
  const frame = tokenizer.encode(settings.passage_prefix);
  const room = window - frame.length;

  async function run(ids: number[]): Promise<Float32Array> {
    const outputs = await network.forward({ input_ids: [ids], attention_mask: [ids.map(() => 1)] });
    const mask = new Tensor('int64', new BigInt64Array(ids.length).fill(1n), [1, ids.length]);
    const states = outputs.last_hidden_state ?? outputs.token_embeddings;
    if (!states) throw new Error('it is not a model for feature extraction');
    const pooled = settings.pooling === 'cls' ? states.slice(null, 0) : mean_pooling(states, mask);
    return pooled.to('float32').normalize(2, -1).data as Float32Array;
  }

  /** A passage that was cut for a model with a larger window. Each part gets the prefix and the special tokens. */
  async function runInWindows(text: string): Promise<Float32Array> {
    const body = tokenizer.encode(text, { add_special_tokens: false });
    const size = Math.ceil(body.length / Math.ceil(body.length / Math.max(room, 1)));
    const parts: Part[] = [];
    for (let start = 0; start < body.length; start += size) {
      const ids = body.slice(start, start + size);
      parts.push({
        vector: await run([...frame.slice(0, -1), ...ids, ...frame.slice(-1)]),
        weight: ids.length,
      });
    }
    return meanOf(parts);
  }

  function embed({ text, kind }: EmbeddingInput): Promise<Float32Array> {
    const ids = tokenizer.encode(settings[`${kind}_prefix`] + text);
    if (ids.length <= window) return run(ids);
    if (kind === 'passage') return runInWindows(text);
    // The library's own truncation cuts off the closing token, which the model was trained to see.
    return run([...ids.slice(0, window - 1), ...ids.slice(-1)]);
  }

  return {
    run: embed,
    shape: async () => ({ dimensions: (await embed({ text: '', kind: 'query' })).length, maxTokens: room }),
  };
}

serveModel(open);
