import type { AgentGraph } from './graph.ts';

export const quizGraphs: AgentGraph[] = [];
