import type { ConfigFile } from '@shirabe/contracts';
import { answerGraph } from './answer.ts';
import type { AgentGraph } from './graph.ts';
import { quizGraphs } from './quiz.ts';

/** Every agent that a run may name. */
export function agentGraphs(_settings: ConfigFile): AgentGraph[] {
  return [answerGraph, ...quizGraphs];
}
