import { sortBy } from 'es-toolkit';
import { factsIn, gist } from '../../agents/quiz/facts.ts';
import { fillInQuestions, type Written } from '../../agents/quiz/fill-in.ts';
import { writeQuestions } from '../../agents/quiz/quiz-writer.ts';
import type { DraftQuestion, QuizState } from '../../state/quiz-state.ts';
import type { Node, NodeContext } from '../node.ts';
import { materialOf, type Citable } from './material.ts';

/** As many as fit in the default `chat.max_output_tokens`, in Japanese too. */
const QUESTIONS_A_CALL = 3;

export const isStanding = ({ objections = [] }: DraftQuestion): boolean => objections.length === 0;

/** Fill-in questions on facts that `kept` doesn't ask about, and that are none of those `tried`. */
export function moreFillIns(
  material: Citable[],
  { count, difficulty }: QuizState['input'],
  kept: DraftQuestion[],
  tried: DraftQuestion[],
): Written[] {
  const overlaps = (a: Written, b: Written): boolean =>
    a.source === b.source && !!a.span && !!b.span && a.span.start < b.span.end && b.span.start < a.span.end;
  const asked = new Set(tried.map(({ question }) => gist(question)));
  return fillInQuestions(
    factsIn(material),
    { count: count - kept.length, difficulty },
    (fresh) => !asked.has(gist(fresh.question)) && !kept.some((other) => overlaps(fresh, other)),
  );
}

/** Undefined if the model fails before it has written anything. */
async function byModel(
  { input, drafts, objections }: QuizState,
  material: Citable[],
  { chat }: NodeContext,
): Promise<Written[] | undefined> {
  const kept = drafts.filter(isStanding);
  const written: Written[] = [];
  for (let left = input.count - kept.length; left > 0; left -= QUESTIONS_A_CALL) {
    const asked = [...kept, ...written];
    const uses = Map.groupBy(asked, ({ source }) => source);
    const more = await chat.attempt((model) =>
      writeQuestions(model, {
        material: sortBy(
          material.map(({ text, context }, source) => ({ text, context, source })),
          [({ source }) => uses.get(source)?.length ?? 0],
        ),
        count: Math.min(left, QUESTIONS_A_CALL),
        difficulty: input.difficulty,
        asked: asked.map(({ question }) => question),
        objections,
      }),
    );
    if (!more) return written.length > 0 ? written : undefined;
    written.push(...more);
  }
  return written;
}

/** Writes the questions that are still missing. What a model writes needs the evaluator, and a quote does not. */
export const compose: Node<QuizState> = async (state, context) => {
  const { input, drafts, attempts } = state;
  const material = await materialOf(state, context);
  const fromModel = context.evaluator.isAvailable() ? await byModel(state, material, context) : undefined;
  const written = fromModel ?? moreFillIns(material, input, drafts.filter(isStanding), drafts);
  const kind = `${fromModel ? '' : 'fill-in '}${written.length === 1 ? 'question' : 'questions'}`;
  await context.transcript.step('compose', `Wrote ${written.length} ${kind}`);
  return {
    drafts: [...drafts, ...written],
    attempts: attempts + 1,
    mayTryAgain: fromModel !== undefined || written.length > 0,
  };
};
