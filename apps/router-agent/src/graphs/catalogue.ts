import type { ConfigFile } from '@shirabe/contracts';
import { once } from 'es-toolkit';
import { leadingRoles, specialistRoles, type Specialist } from '../nodes/loop/team.ts';
import { answerGraph, answerGraphWithWeb } from './answer.ts';
import { compile, type AgentGraph } from './graph.ts';
import { loopGraph } from './loop.ts';
import { quizGraph } from './quiz.ts';

/** It keeps no checkpoints of its own: after a crash, the step that it ran in is taken again. */
function asSpecialist(graph: AgentGraph): Specialist {
  const { name, description, input, recursionLimit } = graph;
  const compiled = once(() => Object.assign(compile(graph), { checkpointer: false }));
  return {
    name,
    description,
    input,
    carryOut: (given, run) =>
      compiled().invoke(graph.start(given), {
        context: { run },
        recursionLimit,
      }),
  };
}

/** Every agent that a run may name. */
export function agentGraphs(settings: ConfigFile): AgentGraph[] {
  const limits = settings.agent_limits;
  const alone = { roles: specialistRoles, specialists: new Map<string, Specialist>(), limits };
  const builtIn = [...[...specialistRoles.keys()].map((name) => loopGraph(alone, name)), quizGraph];
  const specialists = new Map([answerGraph, ...builtIn].map((graph) => [graph.name, asSpecialist(graph)]));
  const team = { roles: leadingRoles(settings, [...specialists.keys()]), specialists, limits };
  return [
    settings.tools.web_search?.last_resort ? answerGraphWithWeb : answerGraph,
    ...builtIn,
    ...[...team.roles.keys()].map((name) => loopGraph(team, name)),
  ];
}
