import { ShirabeError } from '@shirabe/contracts';
import { abstention } from '../../agents/conversationalist.ts';
import { notice } from '../../agents/loop/notices.ts';
import { frameOf, type LoopState } from '../../state/loop-state.ts';
import type { Node, NodeContext } from '../node.ts';
import { readFound } from './evidence.ts';
import { present } from './present.ts';
import { resultsOf } from './results.ts';
import { settle } from './settle.ts';
import { roleOf, type Team } from './team.ts';

function modelFailure({ transcript }: NodeContext): ShirabeError {
  const failure = transcript.outcome.degraded.find(({ component }) => component === 'chat_model');
  const unknown = 'No chat model gave a usable reply. Check SHIRABE_MODEL wherever router-agent runs.';
  return new ShirabeError('model_failed', failure?.detail ?? unknown);
}

export function finish(team: Team): Node<LoopState> {
  return async (state, context) => {
    const { transcript, library } = context;
    const { agent, input, draft: written } = frameOf(state);
    const role = roleOf(team, agent);
    const task = role.task(input);
    const results = resultsOf(transcript);
    const ofMembers = role.members.length > 0 ? { results } : {};
    // Quotes can't stand in for fields, and only a limit excuses their lack.
    if (!written && !role.blank && !state.limit) throw modelFailure(context);

    const passages = await readFound(state.passages, context);
    const draft = await settle(role, state, passages, context);
    if (draft) {
      const { output, ...shown } = present(role, input, draft, passages);
      await transcript.conclude({ ...shown, status: 'completed', output: { ...output, ...ofMembers } });
      return {};
    }
    if (!written || results.length > 0) {
      if (!state.limit && results.length === 0) throw modelFailure(context);
      await transcript.conclude({ status: 'completed', answer: notice('stopped', task), output: ofMembers });
      return {};
    }

    const unreached = library.unreached();
    const searchedAny = transcript.outcome.route.collections.length > 0;
    if (unreached.length > 0 && !searchedAny) {
      throw new ShirabeError(
        'unavailable',
        `The ${agent} agent could not reach ${unreached.join(', ')}. Check that their RAG service is running, then try again.`,
      );
    }
    await transcript.conclude({
      status: 'abstained',
      answer: abstention(task, { unreached, searchedAny: searchedAny || state.passages.length > 0 }),
      output: null,
    });
    return {};
  };
}
