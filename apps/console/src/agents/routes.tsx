import type { RouteObject } from 'react-router';
import { AgentRunView } from './AgentRunView.tsx';
import { AgentsView } from './AgentsView.tsx';
import { AgentView } from './AgentView.tsx';
import { QuizView } from './quiz/QuizView.tsx';
import { ResultView } from './quiz/ResultView.tsx';

export const agentRoutes: RouteObject[] = [
  { path: 'agents', Component: AgentsView },
  { path: 'agents/quiz', Component: QuizView },
  { path: 'agents/quiz/results/:id', Component: ResultView },
  { path: 'agents/:name', Component: AgentView },
  { path: 'agents/:name/runs/:id', Component: AgentRunView },
];
