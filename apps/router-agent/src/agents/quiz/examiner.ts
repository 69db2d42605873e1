import { QUIZ_CHOICES, type CheckReply, type CheckRequest } from '@shirabe/contracts';
import { keywords, sentences, type Span } from '@shirabe/language';
import { escapeRegExp } from 'es-toolkit';
import { gist, type Excerpt } from './facts.ts';
import { GAP, type Written } from './fill-in.ts';

type Check = (request: Omit<CheckRequest, 'tuning'>) => Promise<CheckReply | undefined>;

/** A wrong choice counts as right too when the source bears it out nearly as well as the answer. */
const AS_WELL = 0.1;
const ABOUT_OTHERS =
  /\b(?:all|none|both|neither) of (?:the above|these|them)\b|上記の?(?:すべて|全て|いずれ)/i;

/** What can be told without the source. A question with one of these faults can't be shown at all. */
export function faultsOfForm({ question, answer, wrong, explanation }: Written): string[] {
  const choices = [answer, ...wrong].map(gist);
  return [
    [question, explanation, ...choices].includes('') && 'A part of it is empty.',
    choices.length !== QUIZ_CHOICES && `It has ${choices.length} choices, and needs ${QUIZ_CHOICES}.`,
    new Set(choices).size < choices.length && 'Two of its choices are the same.',
    choices.some((choice) => ABOUT_OTHERS.test(choice)) && 'A choice refers to the other choices.',
  ].filter((fault) => fault !== false);
}

/** Matches the text where it is not a part of a longer word or number. */
function standing(text: string): RegExp {
  return new RegExp(
    `(?<![a-z\\d]|\\d[.,])${escapeRegExp(text.replace(/[.。]$/, ''))}(?![a-z\\d]|[.,]\\d)`,
    'i',
  );
}

/** The share of a choice that the explanation holds, apart from what all the choices say. */
function agreement(choice: string, { answer, wrong, explanation }: Written): number {
  if (standing(gist(choice)).test(gist(explanation))) return 1;
  const all = [answer, ...wrong].map(keywords);
  const own = keywords(choice).filter((word) => !all.every((words) => words.includes(word)));
  const said = new Set(keywords(explanation));
  return (0.9 * own.filter((word) => said.has(word)).length) / Math.max(1, own.length);
}

function disagreement(written: Written): string | undefined {
  const own = agreement(written.answer, written);
  const other = written.wrong.find((choice) => agreement(choice, written) > Math.max(own, 0.5));
  if (other) return `The explanation speaks for "${other}", but the answer is given as "${written.answer}".`;
  return own > 0.5 ? undefined : `The explanation does not state the answer "${written.answer}".`;
}

/** A question may list its choices, but may not name the right one alone. */
function givesAway({ question, answer, wrong }: Written): boolean {
  const names = (choice: string) => standing(gist(choice)).test(gist(question));
  return !question.includes(GAP) && names(answer) && !wrong.some(names);
}

/** What someone claims by picking a choice. */
function claimOf(choice: string, { question, answer, explanation }: Written): string {
  if (question.includes(GAP)) return question.replace(GAP, () => choice);
  const stated = standing(answer);
  return stated.test(explanation)
    ? explanation.replace(stated, () => choice.replace(/[.。]$/, ''))
    : `${question.replace(/[?？]$/, '')}: ${choice}`;
}

/** The evaluator's objections to a question, and where its source says it. Undefined with no evaluator. */
export async function examine(
  written: Written,
  excerpt: Excerpt,
  check: Check,
): Promise<{ objections: string[]; span?: Span } | undefined> {
  const { question, answer, wrong, explanation } = written;
  const claims = (texts: string[]) => texts.map((text) => ({ text, cites: [0] }));
  const sources = [{ text: excerpt.text, context: excerpt.context }];
  const told = sentences(explanation).map(({ start, end }) => explanation.slice(start, end));
  const [explained, picked] = await Promise.all([
    check({ claims: claims(told), sources, question: question.replace(GAP, ' ') }),
    check({ claims: claims([answer, ...wrong].map((choice) => claimOf(choice, written))), sources }),
  ]);
  if (!explained || !picked) return undefined;

  const [right, ...others] = picked.verdicts;
  const alsoRight = wrong.filter(
    (_, at) => others[at]?.supported && others[at].score >= (right?.score ?? 0) - AS_WELL,
  );
  const unsupported = explained.verdicts.find(({ supported }) => !supported);
  const objections = [
    unsupported && `The source does not bear out the explanation. ${unsupported.objection ?? ''}`.trim(),
    !unsupported && !explained.relevant && 'The explanation does not answer the question.',
    disagreement(written),
    givesAway(written) && 'The question gives its answer away.',
    !unsupported &&
      question.includes(GAP) &&
      !right?.supported &&
      `The source does not bear out "${answer}".`,
    ...alsoRight.map((choice) => `The choice "${choice}" is right too.`),
  ].filter((objection) => typeof objection === 'string');

  const support = explained.verdicts.flatMap((verdict) => verdict.support);
  const span = {
    start: Math.min(...support.map(({ start }) => start)),
    end: Math.max(...support.map(({ end }) => end)),
  };
  return { objections, span: written.span ?? (support.length > 0 ? span : undefined) };
}
