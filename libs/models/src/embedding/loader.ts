import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import { hasCode, messageOf, type EmbeddingSettings } from '@shirabe/contracts';
import { SHUT_DOWN, type EmbedderOptions, type EmbedderState, type EmbeddingModel } from './embedder.ts';
import { obtainModelFiles, type ModelFiles } from './model-files.ts';
import { startOnnxProcess, type ModelShape, type OnnxProcess } from './onnx-process.ts';
import { isReferenceModel, measureSimilarity, UNCHANGED } from './similarity.ts';

const FIRST_RETRY_MS = 10_000;
const LONGEST_RETRY_MS = 300_000;

/** Keeps trying to have the model loaded. */
export interface Loader {
  state(): EmbedderState;
  firstAttempt: Promise<void>;
  /** The process that holds the model, while the state is `ready`. */
  process(): OnnxProcess | undefined;
  /** Gives up on the process, and loads the model afresh after a wait. */
  fail(error: unknown): Promise<void>;
  close(): Promise<void>;
}

function describe(
  settings: EmbeddingSettings,
  { folder, digests }: ModelFiles,
  measured: ModelShape & Pick<EmbeddingModel, 'similarity'>,
): EmbeddingModel {
  const { model, dtype, pooling, window, query_prefix, passage_prefix, languages } = settings;
  const rest = createHash('sha256').update(JSON.stringify([digests, window, query_prefix, passage_prefix]));
  return {
    id: `${basename(model)}:${dtype}:${pooling}:${rest.digest('hex').slice(0, 16)}`,
    name: model,
    languages,
    tokenizer: { json: join(folder, 'tokenizer.json'), config: join(folder, 'tokenizer_config.json') },
    ...measured,
  };
}

async function similarityOf(
  settings: EmbeddingSettings,
  onnx: OnnxProcess,
): Promise<EmbeddingModel['similarity']> {
  if (isReferenceModel(settings)) return UNCHANGED;
  return measureSimilarity((texts, kind) => Promise.all(texts.map((text) => onnx.embed(text, kind))));
}

function reasonFor(error: unknown, model: string, section = 'embedding'): string {
  if (hasCode(error, 'unavailable')) return error.message;
  const cause = messageOf(error).replace(/\s+/g, ' ').slice(0, 300);
  return (
    `The embedding model ${model} failed to run (${cause}). ` +
    `Check that it is a whole ONNX export for feature extraction and that memory is free, or choose another with ${section}.model.`
  );
}

export function startLoader(settings: EmbeddingSettings, options: EmbedderOptions): Loader {
  const closing = new AbortController();
  const { signal } = closing;
  let state: EmbedderState = settings.model === 'none' ? { status: 'off' } : { status: 'loading' };
  let onnx: OnnxProcess | undefined;
  let retry: NodeJS.Timeout | undefined;
  let failures = 0;
  // A mirror may have served a bad file. That earns one more download, but not one at every retry.
  let refresh: 'unused' | 'due' | 'spent' = 'unused';

  function change(next: EmbedderState): void {
    if (JSON.stringify(next) === JSON.stringify(state)) return;
    state = next;
    options.onChange?.(state);
  }

  async function stopProcess(): Promise<void> {
    const stopping = onnx;
    onnx = undefined;
    await stopping?.close();
  }

  async function fail(error: unknown): Promise<void> {
    if (signal.aborted) return;
    const wait = Math.min((options.retryMs ?? FIRST_RETRY_MS) * 2 ** failures++, LONGEST_RETRY_MS);
    const stopped = stopProcess();
    retry = setTimeout(() => {
      attempt = load();
    }, wait).unref();
    change({ status: 'unavailable', reason: reasonFor(error, settings.model, options.section) });
    await stopped;
  }

  async function load(): Promise<void> {
    const due = refresh === 'due';
    if (due) refresh = 'spent';
    try {
      const files = await obtainModelFiles(settings, { ...options, signal, refresh: due });
      signal.throwIfAborted();
      onnx = startOnnxProcess({ folder: files.folder, settings });
      const shape = await onnx.load();
      const similarity = await similarityOf(settings, onnx);
      failures = 0;
      change({ status: 'ready', model: describe(settings, files, { ...shape, similarity }) });
    } catch (error) {
      if (onnx && refresh === 'unused') refresh = 'due';
      await fail(error);
    }
  }

  let attempt = state.status === 'off' ? Promise.resolve() : load();

  return {
    state: () => state,
    firstAttempt: attempt,
    process: () => (state.status === 'ready' ? onnx : undefined),
    fail,
    async close() {
      closing.abort();
      clearTimeout(retry);
      if (state.status !== 'off') state = SHUT_DOWN;
      await Promise.all([stopProcess(), attempt]);
    },
  };
}
