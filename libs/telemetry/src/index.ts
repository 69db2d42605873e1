export * from './gen-ai.ts';
export * from './log.ts';
export * from './metrics.ts';
export * from './nest-log.ts';
export * from './observe.ts';
export * from './probes.ts';
export * from './trace.ts';
export * from './tracers/start.ts';
export type { Operation, Report } from './tracers/tracer.ts';
