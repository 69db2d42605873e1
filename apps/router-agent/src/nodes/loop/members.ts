import { hasCode } from '@shirabe/contracts';
import { DatabaseUnavailable } from '@shirabe/database';
import { z } from 'zod';
import { blankOutcome, Transcript } from '../../services/transcript.ts';
import {
  chosenStep,
  frameOf,
  newFrame,
  withStep,
  type Found,
  type LoopState,
} from '../../state/loop-state.ts';
import type { Node, NodeContext } from '../node.ts';
import { markLimit } from './budget.ts';
import { addFound, inputAsText, readFound } from './evidence.ts';
import { markdownOf, present, supportOf } from './present.ts';
import { keepResult } from './results.ts';
import { settle } from './settle.ts';
import { roleOf, type Specialist, type Team } from './team.ts';

/** A member from the config file works in this same loop, so it can pause for approval and shares the run's limits. */
export const handOver: Node<LoopState> = (state) => {
  const { action, input, number } = chosenStep(state);
  return Promise.resolve({ frames: [...state.frames, newFrame(action, input, number)] });
};

export function handBack(team: Team): Node<LoopState> {
  return async (state, context) => {
    const { agent, input, number } = frameOf(state);
    const role = roleOf(team, agent);
    const passages = await readFound(state.passages, context);
    const draft = await settle(role, state, passages, context);
    const leader = { frames: state.frames.slice(0, -1) };
    const step = { action: agent, input, number };
    if (!draft) {
      await context.transcript.step('hand_back', `${agent} has no result`);
      return withStep(leader, { ...step, result: 'No result.' });
    }

    const { answer, citations, output } = present(role, input, draft, passages);
    await keepResult(context.transcript, { step: number, agent, input, answer, citations, output });
    // Quotes stay out of checkpoints. The leader is shown their passages anyway.
    const sentences = draft.sentences.filter(({ span }) => !span);
    const numbered = sentences.map((sentence) => ({
      ...sentence,
      numbers: supportOf(sentence).map(({ source }) => source + 1),
    }));
    return withStep(leader, {
      ...step,
      sentences,
      result: markdownOf(role, input, draft.output, numbered) || 'See the passages.',
    });
  };
}

/** Its steps, sources and usage are the run's. Its text is not, until the leader has made use of it. */
function transcriptWithin(agent: string, run: Transcript): Transcript {
  return new Transcript(
    { ...blankOutcome(), usage: run.outcome.usage },
    async ({ event, data }, outcome, sources) => {
      run.read(sources);
      if (event !== 'step') return;
      const { queries, route } = run.outcome;
      await run.step(`${agent}.${data.node}`, data.detail, {
        queries: [...new Set([...queries, ...outcome.queries])],
        route: {
          collections: [...new Set([...route.collections, ...outcome.route.collections])],
          reason: route.reason || outcome.route.reason,
        },
      });
    },
  );
}

const WithPassages = z.object({ passages: z.array(z.object({ id: z.int(), service: z.string() })) });

/** The passages that a specialist cited, so that the leader can cite them too. */
async function citedBy(
  own: Transcript,
  lastState: unknown,
  query: string,
  { library }: NodeContext,
): Promise<Found[]> {
  const refs = WithPassages.safeParse(lastState).data?.passages ?? [];
  const passages = await library.passages(refs);
  return refs.flatMap((ref, at) => {
    const passage = passages[at];
    return passage && own.cites(passage) ? [{ ...ref, query, evidence: 1 }] : [];
  });
}

/** A built-in specialist runs its own graph within one step. If it fails, the leader hears why and carries on. */
export function consult(team: Team, specialist: Specialist): Node<LoopState> {
  return async (state, context) => {
    const { transcript } = context;
    const step = chosenStep(state);
    const agent = specialist.name;
    const own = transcriptWithin(agent, transcript);
    try {
      const history = { turns: [], sources: [] };
      const lastState = await context.chat.within(
        team.limits.max_tokens,
        () => markLimit('tokens', team, context),
        () => specialist.carryOut(step.input, { ...context, history, transcript: own }),
      );
      transcript.read(own.takeSources());
      transcript.degrade(...own.outcome.degraded);
      const { answer, citations, output } = own.outcome;
      const cited = await citedBy(own, lastState, inputAsText(step.input), context);
      await keepResult(transcript, {
        step: step.number,
        agent,
        input: step.input,
        answer,
        citations,
        output,
      });
      return { passages: addFound(state.passages, cited).passages, ...withStep(state, step) };
    } catch (error) {
      const isItsOwn = hasCode(error, 'not_found', 'conflict', 'model_failed', 'unavailable');
      if (!isItsOwn || error instanceof DatabaseUnavailable) throw error;
      transcript.read(own.takeSources());
      transcript.degrade({ component: `agent.${agent}`, code: error.code, detail: error.message });
      await transcript.step('hand_back', `${agent} failed`);
      return withStep(state, { ...step, result: `Failed: ${error.message}` });
    }
  };
}
