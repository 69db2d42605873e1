export * from './dev-rag.module.ts';
