import { MemberResult, Quiz, type Run } from '@shirabe/contracts';
import { z } from 'zod';
import { afterAnswer, sources } from '../output/answer.ts';
import { showQuestion } from '../output/quiz.ts';
import { indented, inert, print, styled } from '../output/terminal.ts';

const WithResults = z.object({ results: z.array(MemberResult) });

/** Their work is a thing in itself, which a supervisor's reply only refers to. */
const MAKERS = ['report', 'split', 'quiz'];

/** A quiz is shown without its answers, so that it can still be taken. */
function printBody({ answer, output }: Pick<Run, 'answer' | 'output'>): void {
  for (const line of inert(answer).split('\n')) print(indented('', line));
  const questions = Quiz.safeParse(output).data?.questions ?? [];
  for (const [at, question] of questions.entries())
    print(`\n${showQuestion(question, at, questions.length)}`);
}

/** What members made for an agent, what they cited if it cites nothing, and all if it was cut short. */
function printMemberResults(run: Run): void {
  const { results = [] } = WithResults.safeParse(run.output).data ?? {};
  const isCutShort = run.degraded.some(
    ({ component }) => component === 'agent' || component === 'chat_model',
  );
  const shown = results.filter(
    ({ agent, citations }) =>
      isCutShort || MAKERS.includes(agent) || (citations.length > 0 && run.citations.length === 0),
  );
  for (const result of shown) {
    print(styled('dim', `── ${result.agent}`));
    printBody(result);
    print(['', ...sources(result), ''].join('\n').trimEnd());
    print();
  }
  if (shown.length > 0) print(styled('dim', `── ${run.agent}`));
}

export function printResult(run: Run): void {
  printMemberResults(run);
  if (run.answer !== '') printBody(run);
  process.stdout.write(afterAnswer(run, []));
}
