import type { Prepared } from '../../agents/loop/briefing.ts';
import type { Model } from '../../agents/model.ts';
import type { NodeContext } from '../node.ts';
import type { Team } from './team.ts';

export function markLimit(limit: 'steps' | 'tokens', { limits }: Team, { transcript }: NodeContext): void {
  const setting = `max_${limit}` as const;
  transcript.degrade({
    component: 'agent',
    code: setting,
    detail: `The run reached its limit of ${limits[setting]} ${limit}, so this is the best so far. Ask for less, or raise agent_limits.${setting}.`,
  });
}

/**
 * Makes a call if the run's tokens allow for `calls` of its size. It is `over` if they don't, and `failed` if the
 * model is. Either way `degraded` says so.
 */
export async function callWithin<Output>(
  team: Team,
  context: NodeContext,
  calls: number,
  prepare: (model: Model) => Prepared<Output>,
): Promise<{ output: Output } | 'over' | 'failed'> {
  const reply = await context.chat.attempt(async (model) => {
    const prepared = prepare(model);
    const { input_tokens, output_tokens } = model.call.usage;
    if (input_tokens + output_tokens + calls * prepared.tokens <= team.limits.max_tokens)
      return { output: await prepared.ask() };
    markLimit('tokens', team, context);
    return 'over' as const;
  });
  return reply ?? 'failed';
}
