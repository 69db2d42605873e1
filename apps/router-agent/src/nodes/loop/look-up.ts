import { hasCode, Question } from '@shirabe/contracts';
import { DatabaseUnavailable } from '@shirabe/database';
import { z } from 'zod';
import { selectPassages, withoutNearDuplicates } from '../../agents/assessor.ts';
import type { Option } from '../../agents/loop/decider.ts';
import type { Role } from '../../agents/loop/role.ts';
import {
  chosenStep,
  frameOf,
  withStep,
  type Found,
  type LoopState,
  type LoopUpdate,
  type Step,
} from '../../state/loop-state.ts';
import type { Node, NodeContext } from '../node.ts';
import { addFound } from './evidence.ts';
import { roleOf, type Team } from './team.ts';

const MOST_COLLECTIONS = 8;
/** Far below what an answer needs, as a topic or a task is seldom all in one passage. */
const WORTH_READING = 0.05;
const READ_BEFORE = 1;
const READ_AFTER = 3;

/** They stay inside the deployment and under the caller's permissions, so they need no approval. */
export const documentTools: Option[] = [
  { name: 'search', description: "Searches the team's documents. The input is a query.", input: Question },
  {
    name: 'read',
    description: "Reads on in a passage's document. The input is the passage's number.",
    input: z.string().regex(/^\D{0,20}\d{1,4}\D{0,20}$/, "must be one passage's number"),
  },
];

async function search(
  query: string,
  role: Role,
  { library, tuning, transcript }: NodeContext,
): Promise<Found[]> {
  const names = (await library.probe(query))
    .filter(({ collection }) => role.collections?.includes(collection) ?? true)
    .sort((a, b) => b.evidence - a.evidence)
    .slice(0, MOST_COLLECTIONS)
    .map(({ collection }) => collection);
  const ranked = await library.search(names, { query, k: 2 * tuning.answer.passages });
  const { route, queries } = transcript.outcome;
  const collections = [...new Set([...route.collections, ...ranked.map(({ collection }) => collection)])];
  const best = Math.max(0, ...ranked.flatMap(({ matches }) => matches.map(({ evidence }) => evidence)));
  const lists = ranked.map(({ service, matches }) =>
    withoutNearDuplicates(matches)
      .filter(({ evidence }) => evidence >= Math.max(WORTH_READING, best / 10))
      .map(({ passage, evidence, matched }) => ({ id: passage.id, service, evidence, matched })),
  );
  const found = selectPassages(lists, tuning.answer.passages);
  await transcript.step('look_up', `Found ${found.length} ${found.length === 1 ? 'passage' : 'passages'}`, {
    queries: [...new Set([...queries, query])],
    route: { collections, reason: 'An agent searched them.' },
  });
  return found.map(({ id, service, evidence }) => ({ id, service, evidence, query }));
}

async function readOn(from: Found | undefined, { library, transcript }: NodeContext): Promise<Found[]> {
  const [passage] = from && 'id' in from ? await library.passages([from]) : [];
  if (!passage) return [];
  const outline = await library.outline(passage.collection, passage.document_id).catch((error: unknown) => {
    if (!hasCode(error, 'not_found', 'unavailable') || error instanceof DatabaseUnavailable) throw error;
    if (error.code === 'unavailable')
      transcript.degrade({ component: passage.source.service, code: error.code, detail: error.message });
    return [];
  });
  const at = outline.findIndex(({ id }) => id === passage.id);
  const around =
    at < 0
      ? []
      : [...outline.slice(at + 1, at + 1 + READ_AFTER), ...outline.slice(Math.max(0, at - READ_BEFORE), at)];
  transcript.read([passage.source]);
  await transcript.step('look_up', `Read ${around.length} more of ${passage.title}`);
  return around.map((ref) => ({ ...ref, evidence: 0, query: `around ${passage.id}` }));
}

async function takeStep(
  team: Team,
  state: LoopState,
  step: Step,
  context: NodeContext,
): Promise<Required<Pick<LoopUpdate, 'frames' | 'passages'>>> {
  const text = String(step.input);
  const found =
    step.action === 'read'
      ? await readOn(state.passages[Number(/\d+/.exec(text)?.[0]) - 1], context)
      : await search(text, roleOf(team, frameOf(state).agent), context);
  const { passages, markers } = addFound(state.passages, found);
  const unreached = context.library.unreached().length > 0 ? ' Some documents could not be reached.' : '';
  return { passages, ...withStep(state, { ...step, result: `Found ${markers || 'nothing'}.${unreached}` }) };
}

export function lookUp(team: Team): Node<LoopState> {
  return (state, context) => takeStep(team, state, chosenStep(state), context);
}

/** Makes the searches that the agent would surely make, which saves a call and starts a small model off well. */
export function begin(team: Team): Node<LoopState> {
  return async (state, context) => {
    const { agent, input } = frameOf(state);
    const role = roleOf(team, agent);
    await context.transcript.step('begin', `${agent} begins`, { standalone: role.task(input) });
    let { frames, passages } = state;
    for (const query of role.openingSearches?.(input) ?? []) {
      const step = { action: 'search', input: query, number: 0 };
      ({ frames, passages } = await takeStep(team, { ...state, frames, passages }, step, context));
    }
    return { frames, passages };
  };
}
