export * from './evaluator.module.ts';
