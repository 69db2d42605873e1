export * from './log.ts';
export * from './metrics.ts';
export * from './nest-log.ts';
export * from './trace.ts';
