export * from './log.ts';
export * from './nest-log.ts';
export * from './probes.ts';
export * from './trace.ts';
