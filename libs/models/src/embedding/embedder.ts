import type { Language } from '@shirabe/language';
import type { TokenizerFiles } from './tokenizer.ts';

export interface EmbeddingModel {
  /** Changes with anything that changes a vector, and not with where the model came from. */
  id: string;
  name: string;
  dimensions: number;
  languages: Language[];
  /** A server's is unknown, so its passages are cut by estimate. */
  tokenizer?: TokenizerFiles;
  /** The longest passage that is read whole: the window, less special tokens and the passage prefix. */
  maxTokens: number;
  /** `offset + scale * cosine` is on the default model's scale, which the evidence weights are fitted to. */
  similarity: { offset: number; scale: number };
  /** A server can change the model behind a name. This is its vector for a fixed text, for `isSameModel`. */
  fingerprint?: Float32Array;
}

/** Told why passages wait for a server, and `null` when they go on. */
export type OnWait = (reason: string | null) => void;

export type EmbedderState =
  | { status: 'ready'; model: EmbeddingModel }
  /** With a reason, it may last: a server's rate limit is being waited out. */
  | { status: 'loading'; reason?: string }
  | { status: 'unavailable'; reason: string }
  | { status: 'off' };

export const SHUT_DOWN = {
  status: 'unavailable',
  reason: 'Shirabe is shutting down. Try again later.',
} as const;

/**
 * Turns text into vectors of unit length; the `embedding` settings pick the model.
 * A call waits for the first load, and throws `unavailable` when there is no model.
 */
export interface Embedder {
  state(): EmbedderState;
  /** Resolves once the first attempt to load has ended, however it ended. */
  settled(): Promise<EmbedderState>;
  /** Goes ahead of any passages that are waiting. */
  embedQuery(text: string): Promise<Float32Array>;
  /**
   * A passage longer than the window gets the mean of its windows. A rate limit is waited out, even one
   * that holds up the first load; so with no texts this waits until the model is known.
   */
  embedPassages(texts: string[], signal?: AbortSignal, onWait?: OnWait): Promise<Float32Array[]>;
  close(): Promise<void>;
}

export interface DownloadProgress {
  file: string;
  loaded: number;
  /** Equals `loaded` throughout when the server doesn't tell the size. */
  total: number;
}

export interface EmbedderOptions {
  /** The folder that downloaded models are kept in. Processes may share it. */
  cache: string;
  /** Where messages say that the model's settings are, such as `embedding_models.large`; `embedding` if left out. */
  section?: string;
  onProgress?: (progress: DownloadProgress) => void;
  onChange?: (state: EmbedderState) => void;
  /** The wait after a first failure to load. It doubles with each further one, and a server's other waits scale with it. */
  retryMs?: number;
}
