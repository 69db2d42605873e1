export * from './research-rag.module.ts';
