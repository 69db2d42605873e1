import type { Quiz, QuizInput, QuizQuestion } from '@shirabe/contracts';
import { languageOf } from '@shirabe/language';
import { shuffle, sortBy, uniqWith } from 'es-toolkit';
import type { DraftQuestion, QuizState } from '../../state/quiz-state.ts';
import type { Node } from '../node.ts';
import { moreFillIns } from './compose.ts';
import { materialOf, type Citable } from './material.ts';
import { isRepeat } from './review.ts';

const UNCHECKED = 'The attempts ran out, so this was cut from the source and not checked.';

function sourceOf({ notes, topic }: QuizInput): Quiz['source'] {
  return notes !== undefined ? 'notes' : topic === undefined ? 'document' : 'topic';
}

function toQuestion(draft: DraftQuestion, excerpt: Citable, n: number): QuizQuestion {
  const { question, answer, wrong, explanation, span, objections = [UNCHECKED] } = draft;
  // A model puts the right answer in the same place far too often to be left to choose.
  const choices = shuffle([answer, ...wrong]);
  const citation = excerpt.cite(span ?? { start: 0, end: excerpt.text.length }, n);
  return {
    question,
    choices,
    answer,
    answer_index: choices.indexOf(answer),
    explanation,
    citation,
    objections,
  };
}

/** The questions that passed, then those with the fewest objections, then fill-ins to make up the number. */
export const deliver: Node<QuizState> = async (state, context) => {
  const { input, drafts, attempts } = state;
  const { transcript, evaluator } = context;
  const material = await materialOf(state, context);
  const ranked = sortBy(drafts, [({ objections = [] }) => objections.length]);
  const best = uniqWith(ranked, isRepeat).slice(0, input.count);
  const chosen: DraftQuestion[] = [
    ...best,
    ...(best.length < input.count ? moreFillIns(material, input, best, drafts) : []),
  ];
  if (chosen.length < input.count) return { goodFor: chosen.length };

  const questions = sortBy(chosen, ['source', ({ span }) => span?.start ?? 0]).flatMap((draft, at) => {
    const excerpt = material[draft.source];
    return excerpt ? toQuestion(draft, excerpt, at + 1) : [];
  });
  const doubted = questions.filter(({ objections }) => objections.length > 0).length;
  if (doubted > 0) {
    const detail = `This is the best of ${attempts} attempts: ${doubted} of its ${input.count} questions did not pass. Each says why in its objections.`;
    transcript.degrade({ component: 'quiz', code: 'best_attempt', detail });
  }
  const passed = doubted === 0 && evaluator.isAvailable();
  const output: Quiz = { source: sourceOf(input), difficulty: input.difficulty, questions, passed, attempts };
  await transcript.step('deliver', passed ? 'Every question passed' : 'Kept the best', {
    status: 'completed',
    output,
  });
  const isJapanese = languageOf(questions.map(({ question }) => question).join(' ')) === 'ja';
  await transcript.say(
    isJapanese
      ? `${input.count}問のクイズを作りました。`
      : `Here is a quiz of ${input.count} ${input.count === 1 ? 'question' : 'questions'}.`,
  );
  return {};
};

export const refuse: Node<QuizState> = async ({ input, goodFor }, { transcript }) => {
  const most = goodFor ?? 0;
  const remedy = most > 0 ? `Ask for ${most} or fewer, or give more to go on.` : 'Give more to go on.';
  const detail = `There is too little material: it is enough for ${most} of the ${input.count} questions. ${remedy}`;
  transcript.degrade({ component: 'quiz', code: 'too_little_material', detail });
  await transcript.step('refuse', 'Too little material', { status: 'abstained' });
  await transcript.say(
    languageOf(input.notes ?? input.topic ?? '') === 'ja'
      ? `材料が足りません。${input.count}問のうち、作れるのは${most}問です。問題数を減らすか、材料を増やしてください。`
      : detail,
  );
  return {};
};
