export * from './rag.module.ts';
export type { RagIdentity, RagOptions } from './rag.ts';
