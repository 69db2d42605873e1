import type { Language } from '@shirabe/language';
import type { Loadable, LoadOptions, ModelState } from '../local/state.ts';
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

export type EmbedderState = ModelState<EmbeddingModel>;

export type TextKind = 'query' | 'passage';

/**
 * Turns text into vectors of unit length; the `embedding` settings pick the model.
 * A call waits for the first load, and throws `unavailable` when there is no model.
 */
export interface Embedder extends Loadable<EmbeddingModel> {
  /** Goes ahead of any passages that are waiting. */
  embedQuery(text: string): Promise<Float32Array>;
  /**
   * A passage longer than the window gets the mean of its windows. A rate limit is waited out, even one
   * that holds up the first load; so with no texts this waits until the model is known.
   */
  embedPassages(texts: string[], signal?: AbortSignal, onWait?: OnWait): Promise<Float32Array[]>;
}

export type EmbedderOptions = LoadOptions<EmbeddingModel>;
