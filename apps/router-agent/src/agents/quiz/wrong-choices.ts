import { QUIZ_CHOICES, type Difficulty } from '@shirabe/contracts';
import { fold, terms } from '@shirabe/language';
import { sortBy, uniqBy } from 'es-toolkit';
import type { Blank } from './blanks.ts';
import { gist } from './facts.ts';

/** A blank of another fact, and how many facts away that is. */
export type Neighbour = Blank & { distance: number };

/** The nearer a wrong number is to the right one, the harder it is to rule out. */
const FACTORS: Record<Difficulty, number[]> = {
  easy: [5, 0.2, 10, 0.1, 20],
  medium: [2, 0.5, 3, 0.3, 1.5],
  hard: [1.1, 0.9, 1.25, 0.75, 1.4],
};
const STEPS: Record<Difficulty, number> = { easy: 6, medium: 3, hard: 1 };
const OFFSETS = [1, -1, 2, -2, 3, -3, 4, 5];

function otherNumbers(written: string, after: string, difficulty: Difficulty): string[] {
  const plain = fold(written);
  const value = Number(plain);
  const decimals = plain.split('.')[1]?.length ?? 0;
  const stepped = OFFSETS.map((offset) => value + (offset * STEPS[difficulty]) / 10 ** decimals);
  const isYear = /^(?:1[5-9]|20)\d\d$/.test(written);
  // 90 and 500 are round, and a choice of 99 or 625 beside them would give them away.
  const unit =
    value >= 10 && value % 5 === 0 ? 10 ** Math.max(0, (/0*$/.exec(plain)?.[0].length ?? 0) - 1) * 5 : 0;
  const scaled = FACTORS[difficulty].map((factor) =>
    unit ? Math.round((value * factor) / unit) * unit : value * factor,
  );
  const ceiling =
    /^ ?(?:[%％]|percent)/.test(after) && value <= 100 ? 100 : /^月/.test(after) ? 12 : Infinity;
  const format = new Intl.NumberFormat(written === plain || /^\d/.test(written) ? 'en' : 'ja-u-nu-fullwide', {
    useGrouping: written.includes(','),
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  return [...(isYear ? [] : scaled), ...stepped, ...OFFSETS.map((offset) => value + offset)]
    .filter((other) => other >= 10 ** -decimals && other <= ceiling)
    .map((other) => format.format(other));
}

function otherTimes(written: string, difficulty: Difficulty): string[] {
  const [hour = '', minutes = ''] = written.split(':');
  return OFFSETS.map((offset) => {
    const other = (Number(hour) + offset * STEPS[difficulty] + 48) % 24;
    return `${String(other).padStart(hour.length, '0')}:${minutes}`;
  });
}

function otherDates(kind: 'day' | 'month'): string[] {
  const format = new Intl.DateTimeFormat('en', {
    [kind === 'day' ? 'weekday' : 'month']: 'long',
    timeZone: 'UTC',
  });
  return Array.from({ length: 12 }, (_, at) => format.format(Date.UTC(2001, at, 1 + at)));
}

function candidates(
  sentence: string,
  blank: Blank,
  neighbours: Neighbour[],
  difficulty: Difficulty,
): string[] {
  const { text, kind, start } = blank;
  if (kind === 'number') return otherNumbers(text, sentence.slice(start + text.length), difficulty);
  if (kind === 'time') return otherTimes(text, difficulty);
  if (kind === 'day' || kind === 'month') return otherDates(kind);
  const own = new Set(terms(sentence));
  const order = {
    easy: ({ distance }: Neighbour) => -distance,
    medium: (other: Neighbour) => Math.abs(other.text.length - text.length),
    hard: ({ distance }: Neighbour) => distance,
  }[difficulty];
  // What the sentence itself names might be right too, as in a list.
  const unnamed = neighbours.filter(
    (other) => other.kind === kind && !terms(other.text).every((term) => own.has(term)),
  );
  return sortBy(unnamed, [order]).map((other) => other.text);
}

/** Undefined when the material has too few believable ones. */
export function wrongChoices(
  sentence: string,
  blank: Blank,
  neighbours: Neighbour[],
  difficulty: Difficulty,
): string[] | undefined {
  const all = uniqBy(
    [blank.text, ...candidates(sentence, blank, neighbours, difficulty)],
    (text) => terms(text).join(' ') || gist(text),
  );
  return all.length >= QUIZ_CHOICES ? all.slice(1, QUIZ_CHOICES) : undefined;
}
