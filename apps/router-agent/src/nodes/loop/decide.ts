import { isDeepStrictEqual } from 'node:util';
import { chooseAction, fillInput, inputFromText, type Option } from '../../agents/loop/decider.ts';
import { clip } from '../../agents/loop/markdown.ts';
import type { Role } from '../../agents/loop/role.ts';
import { frameOf, type LoopState, type LoopUpdate } from '../../state/loop-state.ts';
import type { Node, NodeContext } from '../node.ts';
import { callWithin, markLimit } from './budget.ts';
import { brief, inputAsText } from './evidence.ts';
import { documentTools } from './look-up.ts';
import { memberOf, roleOf, type Team } from './team.ts';

/** A step is taken only if the tokens would still hold the reply. */
const STEP_AND_REPLY = 2;
const DETAIL_CHARACTERS = 200;

async function optionsOf(team: Team, role: Role, state: LoopState, context: NodeContext): Promise<Option[]> {
  const { tools, transcript } = context;
  // A server that is down has cost this run its wait once.
  const isDown = (tool: string) =>
    transcript.outcome.degraded.some(
      ({ component, code }) => component === `mcp.${tool.split('.', 1).join()}` && code === 'unavailable',
    );
  const outside = await tools.named(
    role.tools.filter((tool) => !isDown(tool)),
    (missing) => transcript.degrade(missing),
  );
  const canRead = state.passages.some((found) => 'id' in found);
  return [
    ...role.members.map((name) => memberOf(team, name)),
    ...documentTools.filter(({ name }) => role.tools.includes(name) && (name !== 'read' || canRead)),
    ...outside.filter(({ name }) => !state.rejected.includes(name)),
  ];
}

async function choose(team: Team, state: LoopState, context: NodeContext): Promise<LoopUpdate> {
  const frame = frameOf(state);
  const role = roleOf(team, frame.agent);
  const options = await optionsOf(team, role, state, context);
  if (options.length === 0) return {};
  const task = role.task(frame.input);
  const briefing = await brief(state, context, 'step');
  const stopped = (why: 'over' | 'failed'): LoopUpdate => (why === 'over' ? { limit: 'tokens' } : {});

  const chosen = await callWithin(team, context, STEP_AND_REPLY, (model) =>
    chooseAction(model, role, task, options, briefing),
  );
  if (typeof chosen === 'string') return stopped(chosen);
  const { action, input: intent } = chosen.output;
  const option = options.find(({ name }) => name === action);
  if (!option) return {};

  let input = inputFromText(option, intent);
  if (input === undefined) {
    const filled = await callWithin(team, context, STEP_AND_REPLY, (model) =>
      fillInput(model, role, { task, intent }, option, briefing),
    );
    if (typeof filled === 'string') return stopped(filled);
    input = filled.output;
  }
  // A model that repeats itself has run out of ideas, and nothing should be sent twice for that.
  if (frame.steps.some((step) => step.action === action && isDeepStrictEqual(step.input, input))) return {};
  if (state.stepCount < team.limits.max_steps)
    return { next: { action, input }, stepCount: state.stepCount + 1 };
  markLimit('steps', team, context);
  return { limit: 'steps' };
}

/** The reasoning half of the loop: chooses the next action, or none. */
export function decide(team: Team): Node<LoopState> {
  return async (state, context) => {
    const { next = null, ...update } = state.limit ? {} : await choose(team, state, context);
    const limit = state.limit ?? ('limit' in update ? update.limit : null);
    const detail = next
      ? `chose ${next.action}: ${clip(inputAsText(next.input), DETAIL_CHARACTERS)}`
      : limit
        ? `stops at the limit on ${limit}`
        : 'takes no more steps';
    await context.transcript.step('decide', `${frameOf(state).agent} ${detail}`);
    return { ...update, next };
  };
}
