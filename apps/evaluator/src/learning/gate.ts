import type { Comparison } from '@shirabe/contracts';
import { meanBy, sumBy } from 'es-toolkit';
import type { Paired } from './learner.ts';

const DOUBT = 0.05;
/** Fewer questions that all gain alike would give an interval of no width. */
const FEWEST_TESTED = 5;
/** One answer in fifty may turn either way under any change, a good one too. */
const GUARD_NOISE = 0.02;

/** The chance that Student's t is within ±t, by its finite series for a whole number of degrees of freedom. */
function within(t: number, degrees: number): number {
  const angle = Math.atan(t / Math.sqrt(degrees));
  const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
  const isOdd = degrees % 2 === 1;
  let [sum, term] = [0, isOdd ? cosine : 1];
  for (let power = Number(isOdd); power <= degrees - 2; power += 2) {
    sum += term;
    term *= (cosine ** 2 * (power + 1)) / (power + 2);
  }
  return isOdd ? (2 / Math.PI) * (angle + sine * sum) : sine * sum;
}

function criticalValue(confidence: number, degrees: number): number {
  let [low, high] = [0, 1000];
  while (high - low > 1e-6) {
    const middle = (low + high) / 2;
    if (within(middle, degrees) < confidence) low = middle;
    else high = middle;
  }
  return high;
}

type Interval = Omit<Comparison, 'name' | 'measure' | 'passed'>;

/** A paired t interval over groups: near-duplicates rise and fall together, and so are one observation. */
export function intervalOf(pairs: Paired[], confidence = 1 - DOUBT): Interval {
  const groups = [...Map.groupBy(pairs, ({ group }) => group).values()].map((same) => ({
    live: meanBy(same, ({ live }) => live),
    candidate: meanBy(same, ({ candidate }) => candidate),
  }));
  const questions = groups.length;
  const live = meanBy(groups, (one) => one.live) || 0;
  const candidate = meanBy(groups, (one) => one.candidate) || 0;
  if (questions < FEWEST_TESTED) return { questions, live, candidate, low: -1, high: 1, confidence };
  const gain = candidate - live;
  const variance = sumBy(groups, (one) => (one.candidate - one.live - gain) ** 2) / (questions - 1);
  const reach = criticalValue(confidence, questions - 1) * Math.sqrt(variance / questions);
  return { questions, live, candidate, low: gain - reach, high: gain + reach, confidence };
}

/** Each of several `rivals` gets a wider interval, so that trying more learners passes no more by luck. */
export function judgeGain(name: string, measure: string, pairs: Paired[], rivals: number): Comparison {
  const interval = intervalOf(pairs, 1 - DOUBT / rivals);
  return { name, measure, ...interval, passed: interval.low > 0 };
}

export function judgeGuard(name: string, measure: string, pairs: Paired[]): Comparison {
  const interval = intervalOf(pairs);
  const { live, candidate, high } = interval;
  return { name, measure, ...interval, passed: live - candidate <= GUARD_NOISE && high >= 0 };
}

function inWords({ name, measure, questions, live, candidate, low, high }: Comparison): string {
  if (questions < FEWEST_TESTED)
    return `${name} could be tested on only ${questions} of the held-out questions`;
  const [from, to, least, most] = [live, candidate, low, high].map((value) => value.toFixed(3));
  return `${name} took ${measure} from ${from ?? ''} to ${to ?? ''} on ${questions} held-out questions (a change of ${least ?? ''} to ${most ?? ''})`;
}

export function verdictOn(gains: Comparison[], guards: Comparison[]): { passed: boolean; verdict: string } {
  const won = gains.filter(({ passed }) => passed);
  const lost = guards.filter(({ passed }) => !passed);
  if (won.length === 0)
    return { passed: false, verdict: `No gain is clear of chance: ${gains.map(inWords).join('; ')}.` };
  const gained = won.map(inWords).join('; ');
  if (lost.some(({ questions }) => questions === 0))
    return {
      passed: false,
      verdict: `Although ${gained}, no chat calls were left to check its answers. Raise model_calls.`,
    };
  const fell = lost.map(
    ({ name, live, candidate }) => `${name} fell from ${live.toFixed(3)} to ${candidate.toFixed(3)}`,
  );
  return lost.length > 0
    ? { passed: false, verdict: `Although ${gained}, ${fell.join(' and ')}.` }
    : { passed: true, verdict: `With no loss in grounding or abstention, ${gained}.` };
}
