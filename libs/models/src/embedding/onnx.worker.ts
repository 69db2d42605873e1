import { availableParallelism } from 'node:os';
import type { Tensor } from '@huggingface/transformers';
import workerpool from 'workerpool';
import type { ModelShape, ModelSpec, TextKind } from './onnx-process.ts';
import { meanOf, type Part } from './vectors.ts';

// Ctrl-C reaches the whole process group, and the parent still has work to drain.
// workerpool ends this process when the channel to the parent closes, however the parent ended.
process.on('SIGINT', () => undefined);

const MAX_THREADS = 4;

interface Model {
  room: number;
  embed(text: string, kind: TextKind): Promise<Float32Array>;
}

async function open({ folder, settings }: ModelSpec): Promise<Model> {
  const { AutoModel, AutoTokenizer, Tensor, env, mean_pooling } = await import('@huggingface/transformers');
  env.allowRemoteModels = false;
  env.useFSCache = false;
  const tokenizer = await AutoTokenizer.from_pretrained(folder);
  const network = await AutoModel.from_pretrained(folder, {
    dtype: settings.dtype,
    device: 'cpu',
    session_options: {
      // Left alone, the runtime counts the host's cores rather than the container's, and spins on them between runs.
      intraOpNumThreads: Math.min(availableParallelism(), MAX_THREADS),
      extra: { session: { intra_op: { allow_spinning: '0' } } },
    },
  });
  const window = Math.min(settings.window, Number(tokenizer.model_max_length));
  const row = (values: number[]): Tensor =>
    new Tensor('int64', BigInt64Array.from(values, BigInt), [1, values.length]);

  const frame = tokenizer.encode(settings.passage_prefix);
  const room = window - frame.length;

  async function run(ids: number[]): Promise<Float32Array> {
    const mask = row(ids.map(() => 1));
    const outputs = (await network({ input_ids: row(ids), attention_mask: mask })) as Partial<
      Record<string, Tensor>
    >;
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

  return {
    room,
    embed(text, kind) {
      const ids = tokenizer.encode(settings[`${kind}_prefix`] + text);
      if (ids.length <= window) return run(ids);
      if (kind === 'passage') return runInWindows(text);
      // The library's own truncation cuts off the closing token, which the model was trained to see.
      return run([...ids.slice(0, window - 1), ...ids.slice(-1)]);
    },
  };
}

let model: Model | undefined;

workerpool.worker({
  async load(spec: ModelSpec): Promise<ModelShape> {
    model = await open(spec);
    return { dimensions: (await model.embed('', 'query')).length, maxTokens: model.room };
  },
  /** Every call names the model, so that a replacement for a dead process needs no introduction. */
  async embed(spec: ModelSpec, text: string, kind: TextKind): Promise<Float32Array> {
    model ??= await open(spec);
    return model.embed(text, kind);
  },
});
