import { availableParallelism } from 'node:os';
import type { PreTrainedTokenizer, Tensor } from '@huggingface/transformers';
import type { LocalModelSettings } from '@shirabe/contracts';
import workerpool from 'workerpool';
import type { ModelSpec } from './onnx-process.ts';

const MAX_THREADS = 4;

export interface Network {
  tokenizer: PreTrainedTokenizer;
  config: object;
  /** The tokens that are read at once. */
  window: number;
  /** Each input is a batch of rows of one length. */
  forward(inputs: Record<string, number[][]>): Promise<Partial<Record<string, Tensor>>>;
}

export async function openNetwork(
  { folder, settings }: ModelSpec<LocalModelSettings>,
  head: 'AutoModel' | 'AutoModelForSequenceClassification',
): Promise<Network> {
  const library = await import('@huggingface/transformers');
  library.env.allowRemoteModels = false;
  library.env.useFSCache = false;
  const tokenizer = await library.AutoTokenizer.from_pretrained(folder);
  const network = await library[head].from_pretrained(folder, {
    dtype: settings.dtype,
    device: 'cpu',
    session_options: {
      // Left alone, the runtime counts the host's cores rather than the container's, and spins on them between runs.
      intraOpNumThreads: Math.min(availableParallelism(), MAX_THREADS),
      extra: { session: { intra_op: { allow_spinning: '0' } } },
    },
  });
  const tensor = (rows: number[][]): Tensor =>
    new library.Tensor('int64', BigInt64Array.from(rows.flat(), BigInt), [rows.length, rows[0]?.length ?? 0]);
  return {
    tokenizer,
    config: network.config,
    window: Math.min(settings.window, Number(tokenizer.model_max_length)),
    forward: (inputs) =>
      network(
        Object.fromEntries(Object.entries(inputs).map(([name, rows]) => [name, tensor(rows)])),
      ) as ReturnType<Network['forward']>,
  };
}

export interface OpenModel<Shape, Input, Output> {
  shape(): Promise<Shape>;
  run(input: Input): Promise<Output>;
}

/** Makes this process the far end of an `OnnxProcess`. */
export function serveModel<Settings, Shape, Input, Output>(
  open: (spec: ModelSpec<Settings>) => Promise<OpenModel<Shape, Input, Output>>,
): void {
  // Ctrl-C reaches the whole process group, and the parent still has work to drain.
  // workerpool ends this process when the channel to the parent closes, however the parent ended.
  process.on('SIGINT', () => undefined);
  let model: OpenModel<Shape, Input, Output> | undefined;
  workerpool.worker({
    async load(spec: ModelSpec<Settings>): Promise<Shape> {
      model = await open(spec);
      return model.shape();
    },
    /** Every call names the model, so that a replacement for a dead process needs no introduction. */
    async run(spec: ModelSpec<Settings>, input: Input): Promise<Output> {
      model ??= await open(spec);
      return model.run(input);
    },
  });
}
