export { drawAnswerGraph } from './graphs/answer.ts';
export * from './router-agent.module.ts';
