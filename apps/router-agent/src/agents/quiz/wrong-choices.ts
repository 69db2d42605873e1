import { createHash } from 'node:crypto';
import { QUIZ_CHOICES, type Difficulty } from '@shirabe/contracts';
import { fold, terms } from '@shirabe/language';
import { range, sortBy, uniq, uniqBy, without } from 'es-toolkit';
import type { Blank } from './blanks.ts';
import { gist } from './facts.ts';

/** A blank of another fact, and how many facts away that is. */
export type Neighbour = Blank & { distance: number };

/** Wrong values on either side of the right one, the fittest first. */
interface Around {
  lower: string[];
  higher: string[];
}

/** The nearer a wrong number is to the right one, the harder it is to rule out. */
const FACTORS: Record<Difficulty, number[]> = {
  easy: [5, 10, 20],
  medium: [2, 3, 1.5],
  hard: [1.1, 1.25, 1.4],
};
const STEPS: Record<Difficulty, number> = { easy: 6, medium: 3, hard: 1 };
const DATE_STEPS: Record<Difficulty, number> = { easy: 3, medium: 2, hard: 1 };
const OFFSETS = [1, 2, 3, 4];

function onEachSide(values: (sign: 1 | -1) => string[]): Around {
  return { lower: values(-1), higher: values(1) };
}

function otherNumbers(written: string, after: string, difficulty: Difficulty): Around {
  const plain = fold(written);
  const value = Number(plain);
  const decimals = plain.split('.')[1]?.length ?? 0;
  const isYear = /^(?:1[5-9]|20)\d\d$/.test(written);
  // 90 and 500 are round, and a choice of 99 or 625 beside them would give them away.
  const unit =
    value >= 10 && value % 5 === 0 ? 10 ** Math.max(0, (/0*$/.exec(plain)?.[0].length ?? 0) - 1) * 5 : 0;
  const rounded = (other: number) => (unit ? Math.round(other / unit) * unit : other);
  const ceiling =
    /^ ?(?:[%％]|percent)/.test(after) && value <= 100 ? 100 : /^月/.test(after) ? 12 : Infinity;
  const format = new Intl.NumberFormat(written === plain || /^\d/.test(written) ? 'en' : 'ja-u-nu-fullwide', {
    useGrouping: written.includes(','),
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  const steps = [...(unit && !isYear ? [unit] : []), STEPS[difficulty] / 10 ** decimals, 1];
  return onEachSide((sign) =>
    [
      ...(isYear ? [] : FACTORS[difficulty].map((factor) => rounded(value * factor ** sign))),
      ...steps.flatMap((step) => OFFSETS.map((offset) => value + sign * offset * step)),
    ]
      .filter((other) => other >= 10 ** -decimals && other <= ceiling)
      .map((other) => format.format(other)),
  );
}

function otherTimes(written: string, difficulty: Difficulty): Around {
  const [hour = '', minutes = ''] = written.split(':');
  return onEachSide((sign) =>
    OFFSETS.map((offset) => {
      const other = (Number(hour) + sign * offset * STEPS[difficulty] + 48) % 24;
      return `${String(other).padStart(hour.length, '0')}:${minutes}`;
    }),
  );
}

function otherDates(written: string, kind: 'day' | 'month', difficulty: Difficulty): Around {
  const format = new Intl.DateTimeFormat('en', {
    [kind === 'day' ? 'weekday' : 'month']: 'long',
    timeZone: 'UTC',
  });
  const name = (at: number) => format.format(kind === 'day' ? Date.UTC(2001, 0, at) : Date.UTC(2001, at));
  const own = range(12).findIndex((at) => name(at) === written);
  // "Holiday" only looks like one.
  if (own < 0) return { lower: [], higher: [] };
  return onEachSide((sign) => OFFSETS.map((offset) => name(own + sign * offset * DATE_STEPS[difficulty])));
}

/** The sentence settles how many lie below the answer. Always the same number would give its place away. */
function mixed({ lower, higher }: Around, sentence: string, answer: string): string[] {
  const below = createHash('sha256').update(sentence).digest().readUInt8() % QUIZ_CHOICES;
  const distinct = without(uniq(lower), answer);
  return [...distinct.slice(0, below), ...higher, ...distinct.slice(below)];
}

function candidates(
  sentence: string,
  blank: Blank,
  neighbours: Neighbour[],
  difficulty: Difficulty,
): string[] {
  const { text, kind, start } = blank;
  if (kind === 'number')
    return mixed(otherNumbers(text, sentence.slice(start + text.length), difficulty), sentence, text);
  if (kind === 'time') return mixed(otherTimes(text, difficulty), sentence, text);
  if (kind === 'day' || kind === 'month') return mixed(otherDates(text, kind, difficulty), sentence, text);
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
