export type { ChatCall, ChatMessage, ChatModel, JsonFormat, StreamOptions } from './chat/chat-model.ts';
export { ChatOutage } from './chat/failure.ts';
export { createChatModel } from './chat/openai.ts';
export { estimateChatTokens } from './chat/tokens.ts';
export type {
  Embedder,
  EmbedderOptions,
  EmbedderState,
  EmbeddingModel,
  OnWait,
} from './embedding/embedder.ts';
export { createEmbedder, createEmbedders, type Embedders } from './embedding/embedders.ts';
export { isSameModel } from './embedding/fingerprint.ts';
export { loadTokenCounter, type TokenizerFiles } from './embedding/tokenizer.ts';
export { cosine } from './embedding/vectors.ts';
export { chatHealth, modelHealth } from './health.ts';
export { awaitModel } from './local/await-model.ts';
export type { DownloadProgress, Loadable, LoadOptions, ModelState } from './local/state.ts';
export {
  createEntailer,
  createReranker,
  type CrossEncoderModel,
  type Entailer,
  type Inference,
  type Reranker,
} from './pairs/cross-encoder.ts';
export { predict } from './signatures/predict.ts';
export { Recorder, signatureFrom } from './signatures/predictions.ts';
export { promptTokens } from './signatures/prompt.ts';
export { signature, type Signature } from './signatures/signature.ts';
export type { Written } from './signatures/thinking.ts';
export { write } from './signatures/write.ts';
export { splitLogin } from './login.ts';
export { rootCause } from './root-cause.ts';
