export * from './rag.module.ts';
export type { RagIdentity, RagOptions } from './rag.ts';
export { connectVectorServer } from './indexes/stores.ts';
