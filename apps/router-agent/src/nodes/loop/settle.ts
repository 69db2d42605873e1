import { quotesFor } from '../../agents/loop/excerpts.ts';
import type { Role } from '../../agents/loop/role.ts';
import {
  frameOf,
  type Draft,
  type Found,
  type LoopSentence,
  type LoopState,
} from '../../state/loop-state.ts';
import { checkDraft, type Passages } from '../drafts.ts';
import type { NodeContext } from '../node.ts';
import { holds, supportOf } from './present.ts';

/** Drops what needed support and has none, or has it from a passage that was withdrawn meanwhile. */
function standing(sentences: LoopSentence[], passages: Passages): LoopSentence[] {
  const kept: LoopSentence[] = [];
  let lineStart: Pick<LoopSentence, 'gap' | 'field'> | undefined;
  for (const sentence of sentences) {
    const stands =
      !sentence.needsSupport ||
      (holds(sentence) && supportOf(sentence).every(({ source }) => passages[source]));
    // The sentence after a dropped one takes over its line break and list mark.
    const start = lineStart?.field === sentence.field && !sentence.gap.includes('\n') ? lineStart : sentence;
    if (stands) kept.push({ ...sentence, gap: start.gap });
    lineStart = stands ? undefined : start;
  }
  return kept;
}

function asParagraph(sentences: LoopSentence[]): LoopSentence[] {
  return sentences.map((sentence, at) => {
    const opensField = sentences[at - 1]?.field !== sentence.field;
    return {
      ...sentence,
      field: 0,
      gap: (opensField ? '\n\n' : '') + sentence.gap.replace(opensField ? /^\s+/ : /^/, ''),
    };
  });
}

/** For each query, the sentences that answer it word for word. */
async function quotes(
  found: Found[],
  passages: Passages,
  { evaluator, tuning }: NodeContext,
): Promise<LoopSentence[]> {
  const strong = found.flatMap(({ query, evidence }, place) => {
    const passage = passages[place];
    return passage && evidence >= tuning.evidence.answer_at ? [{ ...passage, query, evidence, place }] : [];
  });
  const groups = [...Map.groupBy(strong, ({ query }) => query)].map(async ([query, group]) => {
    const draft = quotesFor(query, group).map(({ place, ...quote }) => ({ ...quote, cites: [place] }));
    const checked = await checkDraft(draft, passages, query, evaluator);
    const relevant = checked.filter(({ verdict }) => verdict?.relevant ?? true);
    return asParagraph(relevant.map((sentence) => ({ ...sentence, field: 0, needsSupport: true })));
  });
  return (await Promise.all(groups)).flat();
}

/** What the agent at work has to show: its draft, or else the best so far, which is its members' words or quotes. */
export async function settle(
  role: Role,
  state: LoopState,
  passages: Passages,
  context: NodeContext,
): Promise<Draft | undefined> {
  const { draft, steps } = frameOf(state);
  if (draft) {
    const sentences = standing(draft.sentences, passages);
    const isOffTopic = role.checksUncited === 'all' && !sentences.some(({ verdict }) => verdict?.relevant);
    if (!role.blank || (sentences.length > 0 && !isOffTopic)) return { ...draft, sentences };
  }
  const ofMembers = steps.flatMap(({ sentences = [] }) => asParagraph(sentences));
  const sentences = standing(
    ofMembers.length > 0 ? ofMembers : await quotes(state.passages, passages, context),
    passages,
  );
  return sentences.length > 0 ? { output: role.blank ?? null, sentences } : undefined;
}
