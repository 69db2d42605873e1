import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { EmbeddingSettings } from '@shirabe/contracts';
import workerpool from 'workerpool';

export interface ModelSpec {
  folder: string;
  settings: EmbeddingSettings;
}

export interface ModelShape {
  dimensions: number;
  maxTokens: number;
}

export type TextKind = 'query' | 'passage';

/** One model in one child process, which is replaced if it dies. */
export interface OnnxProcess {
  load(): Promise<ModelShape>;
  embed(text: string, kind: TextKind): Promise<Float32Array>;
  close(): Promise<void>;
}

export function startOnnxProcess(spec: ModelSpec): OnnxProcess {
  const script = fileURLToPath(new URL(`./onnx.worker${extname(import.meta.url)}`, import.meta.url));
  const pool = workerpool.pool(script, {
    workerType: 'process',
    maxWorkers: 1,
    // Without this variable onnxruntime reports each session to Microsoft.
    forkOpts: { serialization: 'advanced', env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' } },
  });
  const call = async <T>(method: string, ...rest: string[]): Promise<T> =>
    (await pool.exec(method, [spec, ...rest])) as T;
  let closed = false;

  return {
    load: () => call('load'),
    async embed(text, kind) {
      // The pool learns that its process died from a failed call, and starts another for the next.
      const vector = await call<Float32Array>('embed', text, kind).catch((error: unknown) => {
        if (closed) throw error;
        return call<Float32Array>('embed', text, kind);
      });
      // What arrives is a view into the whole message; callers store `vector.buffer`.
      return new Float32Array(vector);
    },
    async close() {
      closed = true;
      await pool.terminate(true);
    },
  };
}
