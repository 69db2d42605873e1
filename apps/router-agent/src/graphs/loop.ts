import { END, START, StateGraph } from '@langchain/langgraph';
import { act } from '../nodes/loop/act.ts';
import { decide } from '../nodes/loop/decide.ts';
import { finish } from '../nodes/loop/finish.ts';
import { begin, documentTools, lookUp } from '../nodes/loop/look-up.ts';
import { consult, handBack, handOver } from '../nodes/loop/members.ts';
import { memberOf, roleOf, type Team } from '../nodes/loop/team.ts';
import { check, write } from '../nodes/loop/write.ts';
import type { Node } from '../nodes/node.ts';
import { frameOf, LoopState, newFrame } from '../state/loop-state.ts';
import { Context, step, type AgentGraph } from './graph.ts';

/** A step that hands work over costs the most nodes: a member decides, and may write and be checked five times. */
const NODES_PER_STEP = 15;

/** The members and tools of an agent, of its members, and so on down. */
function withinReach(team: Team, name: string): Set<string> {
  const reached = new Set([name]);
  for (const one of reached) {
    const { members = [], tools = [] } = team.roles.get(one) ?? {};
    for (const action of [...members, ...tools]) reached.add(action);
  }
  reached.delete(name);
  return reached;
}

function nodeFor(team: Team, action: string): [name: string, node: Node<LoopState>] {
  const specialist = team.specialists.get(action);
  if (specialist) return [`to_${action}`, consult(team, specialist)];
  if (team.roles.has(action)) return [`to_${action}`, handOver];
  return documentTools.some(({ name }) => name === action) ? ['look_up', lookUp(team)] : ['act', act];
}

function afterCheck(state: LoopState): 'write' | 'hand_back' | 'finish' {
  if (frameOf(state).objections.length > 0) return 'write';
  return state.frames.length > 1 ? 'hand_back' : 'finish';
}

/** The ReAct loop, with only the nodes that this agent can reach. */
function wire(team: Team, name: string) {
  const reach = [...withinReach(team, name)];
  const actions = new Map(reach.map((action) => nodeFor(team, action)));
  const hasMembers = reach.some((action) => team.roles.has(action));
  const afterDecide = ({ next }: LoopState) => (next ? nodeFor(team, next.action)[0] : 'write');

  const graph = new StateGraph(LoopState, Context)
    .addNode(...step<string, LoopState>('begin', begin(team)))
    .addNode(...step('write', write(team)))
    .addNode(...step('check', check(team)))
    .addNode(...step('finish', finish(team)))
    .addEdge(START, 'begin')
    .addEdge('begin', actions.size > 0 ? 'decide' : 'write')
    .addEdge('write', 'check')
    .addConditionalEdges('check', afterCheck, ['write', 'finish', ...(hasMembers ? ['hand_back'] : [])])
    .addEdge('finish', END);
  if (actions.size > 0)
    graph
      .addNode(...step('decide', decide(team)))
      .addConditionalEdges('decide', afterDecide, [...actions.keys(), 'write']);
  if (hasMembers) actions.set('hand_back', handBack(team));
  for (const [node, action] of actions) graph.addNode(...step(node, action)).addEdge(node, 'decide');
  return graph;
}

export function loopGraph(team: Team, name: string): AgentGraph {
  const role = roleOf(team, name);
  return {
    ...memberOf(team, name),
    needsChat: true,
    recursionLimit: NODES_PER_STEP * (team.limits.max_steps + 1),
    question: (input) => role.task(input as Record<string, unknown>),
    start: (input) => ({ frames: [newFrame(name, input, 0)] }),
    wire: () => wire(team, name),
  };
}
