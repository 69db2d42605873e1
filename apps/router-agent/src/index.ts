export * from './graphs/drawing.ts';
export * from './router-agent.module.ts';
