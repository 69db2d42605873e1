import type { LearnedPrompt, Tuning, Usage } from '@shirabe/contracts';
import type { Recorder } from '../signatures/predictions.ts';

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export interface ChatCall {
  signal: AbortSignal;
  /** Added to by every request, failed ones included. Tokens are the server's count, or else an estimate. */
  usage: Usage;
  prompts?: Tuning['prompts'];
  /** Applied over `prompts`, in order. */
  learned?: readonly LearnedPrompt[];
  recorder?: Recorder;
}

export interface JsonFormat {
  name: string;
  schema: Record<string, unknown>;
}

export interface StreamOptions {
  /** A request, not a promise: a server that refuses it is asked again without. */
  jsonSchema?: JsonFormat;
  /** Another model on the same server. */
  model?: string;
  /** The name of the signature that the messages were built from, for traces. */
  prompt?: string;
}

/** The `chat` settings pick the model. */
export interface ChatModel {
  name: string;
  maxInputTokens: number;
  /**
   * Ends normally only after a whole reply. Otherwise it throws `model_failed`, perhaps after some text,
   * or the signal's reason. An abort, or leaving the loop, closes the request.
   */
  stream(messages: ChatMessage[], call: ChatCall, options?: StreamOptions): AsyncIterable<string>;
}
