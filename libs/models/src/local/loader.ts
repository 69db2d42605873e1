import { hasCode, messageOf, ShirabeError, type LocalModelSettings } from '@shirabe/contracts';
import { obtainModelFiles, type ModelFiles, type Role } from './model-files.ts';
import { startOnnxProcess, type OnnxProcess } from './onnx-process.ts';
import { SHUT_DOWN, type Loadable, type LoadOptions, type ModelState } from './state.ts';

const FIRST_RETRY_MS = 10_000;
const LONGEST_RETRY_MS = 300_000;

/** What differs from one kind of local model to another. */
export interface ModelKind<Model, Shape, Input, Output> {
  role: Role;
  /** What its export must be for, such as "feature extraction". */
  task: string;
  /** Why a call fails when the model is `none`. */
  absent: string;
  worker: URL;
  describe(files: ModelFiles, shape: Shape, run: (input: Input) => Promise<Output>): Promise<Model>;
}

export interface Loader<Model, Input, Output> extends Loadable<Model> {
  /** Waits for the first load, and throws `unavailable` when there is no model. */
  run(input: Input): Promise<Output>;
}

/** Keeps trying to have the model loaded in a child process. */
export function startLoader<Model, Shape, Input, Output>(
  kind: ModelKind<Model, Shape, Input, Output>,
  settings: LocalModelSettings,
  options: LoadOptions<Model>,
): Loader<Model, Input, Output> {
  const { role } = kind;
  const { section = role } = options;
  const closing = new AbortController();
  const { signal } = closing;
  let state: ModelState<Model> = settings.model === 'none' ? { status: 'off' } : { status: 'loading' };
  let onnx: OnnxProcess<Shape, Input, Output> | undefined;
  let retry: NodeJS.Timeout | undefined;
  let failures = 0;
  // A mirror may have served a bad file. That earns one more download, but not one at every retry.
  let refresh: 'unused' | 'due' | 'spent' = 'unused';

  function reasonFor(error: unknown): string {
    if (hasCode(error, 'unavailable')) return error.message;
    const cause = messageOf(error).replace(/\s+/g, ' ').slice(0, 300);
    return (
      `The ${role} model ${settings.model} failed to run (${cause}). ` +
      `Check that it is a whole ONNX export for ${kind.task} and that memory is free, or choose another with ${section}.model.`
    );
  }

  function change(next: ModelState<Model>): void {
    if (JSON.stringify(next) === JSON.stringify(state)) return;
    state = next;
    options.onChange?.(state);
  }

  async function stopProcess(): Promise<void> {
    const stopping = onnx;
    onnx = undefined;
    await stopping?.close();
  }

  /** Gives up on the process, and loads the model afresh after a wait. */
  async function fail(error: unknown): Promise<void> {
    if (signal.aborted) return;
    const wait = Math.min((options.retryMs ?? FIRST_RETRY_MS) * 2 ** failures++, LONGEST_RETRY_MS);
    const stopped = stopProcess();
    retry = setTimeout(() => {
      attempt = load();
    }, wait).unref();
    change({ status: 'unavailable', reason: reasonFor(error) });
    await stopped;
  }

  async function load(): Promise<void> {
    const due = refresh === 'due';
    if (due) refresh = 'spent';
    try {
      const files = await obtainModelFiles(settings, { ...options, role, section, signal, refresh: due });
      signal.throwIfAborted();
      const started = startOnnxProcess<Shape, Input, Output>(kind.worker, { folder: files.folder, settings });
      onnx = started;
      const model = await kind.describe(files, await started.load(), (input) => started.run(input));
      failures = 0;
      change({ status: 'ready', model });
    } catch (error) {
      if (onnx && refresh === 'unused') refresh = 'due';
      await fail(error);
    }
  }

  let attempt = state.status === 'off' ? Promise.resolve() : load();
  const firstAttempt = attempt;

  return {
    state: () => state,
    settled: () => firstAttempt.then(() => state),
    async run(input) {
      await firstAttempt;
      try {
        if (state.status === 'ready' && onnx) return await onnx.run(input);
      } catch (error) {
        await fail(error);
      }
      throw new ShirabeError('unavailable', state.status === 'unavailable' ? state.reason : kind.absent);
    },
    async close() {
      closing.abort();
      clearTimeout(retry);
      if (state.status !== 'off') state = SHUT_DOWN;
      await Promise.all([stopProcess(), attempt]);
    },
  };
}
