import { fileURLToPath } from 'node:url';
import workerpool from 'workerpool';

export interface ModelSpec<Settings> {
  folder: string;
  settings: Settings;
}

/** One model in one child process, which is replaced if it dies. The process runs `serveModel`. */
export interface OnnxProcess<Shape, Input, Output> {
  load(): Promise<Shape>;
  run(input: Input): Promise<Output>;
  close(): Promise<void>;
}

export function startOnnxProcess<Shape, Input, Output>(
  script: URL,
  spec: ModelSpec<unknown>,
): OnnxProcess<Shape, Input, Output> {
  const pool = workerpool.pool(fileURLToPath(script), {
    workerType: 'process',
    maxWorkers: 1,
    // Without this variable onnxruntime reports each session to Microsoft.
    forkOpts: { serialization: 'advanced', env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' } },
  });
  const call = async <T>(method: string, input?: Input): Promise<T> =>
    (await pool.exec(method, [spec, input])) as T;
  let closed = false;

  return {
    load: () => call('load'),
    // The pool learns that its process died from a failed call, and starts another for the next.
    run: (input) =>
      call<Output>('run', input).catch((error: unknown) => {
        if (closed) throw error;
        return call<Output>('run', input);
      }),
    async close() {
      closed = true;
      await pool.terminate(true);
    },
  };
}
