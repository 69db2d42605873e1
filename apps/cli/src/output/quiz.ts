import { headingTrail, type QuizQuestion, type QuizResult } from '@shirabe/contracts';
import { indented, inert, oneLine, styled } from './terminal.ts';

export const LETTERS = 'ABCD';

export function showQuestion(
  { question, choices, objections }: QuizQuestion,
  at: number,
  total: number,
): string {
  return [
    indented(`${at + 1}/${total}  `, styled('bold', inert(question))),
    ...choices.map((choice, place) => indented(`  ${LETTERS.charAt(place)}) `, inert(choice))),
    ...(objections.length > 0 ? [styled('yellow', '  This question did not pass its check.')] : []),
  ].join('\n');
}

export function showScore({ score, total, questions }: QuizResult): string {
  const lines = (questions ?? []).flatMap(
    ({ correct, answer, answer_index, explanation, citation, objections }, at) => [
      indented(
        `${String(at + 1).padStart(2)}. `,
        `${correct ? styled('green', 'Right') : styled('red', 'Wrong')}: ${LETTERS.charAt(answer_index)}) ${inert(answer)}`,
      ),
      indented('    ', inert(explanation)),
      ...objections.map((objection) => indented('    ', `In doubt: ${inert(objection)}`)),
      ...(citation.kind === 'document'
        ? [`    ${styled('dim', oneLine(headingTrail(citation.title, citation.location).join(' › '), 200))}`]
        : []),
    ],
  );
  return [styled('bold', `You scored ${score} of ${total}.`), '', ...lines].join('\n');
}
