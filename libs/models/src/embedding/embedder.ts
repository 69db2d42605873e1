import type { Language } from '@shirabe/language';
import type { TokenizerFiles } from './tokenizer.ts';

export interface EmbeddingModel {
  /** Changes with anything that changes a vector, and not with where the model came from. */
  id: string;
  name: string;
  dimensions: number;
  languages: Language[];
  tokenizer: TokenizerFiles;
  /** The longest passage that is read whole: the window, less special tokens and the passage prefix. */
  maxTokens: number;
}

export type EmbedderState =
  | { status: 'ready'; model: EmbeddingModel }
  | { status: 'loading' }
  | { status: 'unavailable'; reason: string }
  | { status: 'off' };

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
  embedPassages(texts: string[], signal?: AbortSignal): Promise<Float32Array[]>;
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
  onProgress?: (progress: DownloadProgress) => void;
  onChange?: (state: EmbedderState) => void;
  /** The wait after a first failure to load. It doubles with each further one. */
  retryMs?: number;
}
