/** A figure with its 95% confidence interval, from `n` observations. With none, its numbers are NaN. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
  n: number;
}

type Values = readonly number[];
type Resample = <Item>(items: readonly Item[]) => readonly Item[];

const Z = 1.959964;
const RESAMPLES = 2000;

/** Mulberry32, always from the same seed: the same results give the same report. */
function seededRandom(): () => number {
  let state = 1;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

function average(values: Values): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** A percentile bootstrap. `resample` draws as many items as it is given, with replacement. */
function bootstrap(statistic: (resample: Resample) => number): Omit<Estimate, 'n'> {
  const random = seededRandom();
  const resample: Resample = (items) =>
    items.map((item) => items[Math.floor(random() * items.length)] ?? item);
  const values = Float64Array.from({ length: RESAMPLES }, () => statistic(resample)).sort();
  const tail = RESAMPLES * 0.025;
  return {
    value: statistic((items) => items),
    low: values[tail] ?? NaN,
    high: values[RESAMPLES - 1 - tail] ?? NaN,
  };
}

/** The mean of the groups' means, such as one for each set. Each group is resampled on its own. */
export function meanOfGroups(groups: readonly Values[]): Estimate {
  return {
    ...bootstrap((resample) => average(groups.map((values) => average(resample(values))))),
    n: groups.reduce((sum, { length }) => sum + length, 0),
  };
}

export function meanOf(values: Values): Estimate {
  return meanOfGroups([values]);
}

/** The mean of scores from 0 to 1. Resampling ten successes would claim certainty, so yes-or-no gets Wilson's interval. */
export function shareOf(scores: Values): Estimate {
  if (scores.some((score) => score !== 0 && score !== 1)) return meanOf(scores);
  const [value, n] = [average(scores), scores.length];
  const centre = (value * n + Z ** 2 / 2) / (n + Z ** 2);
  const reach = (Z * Math.sqrt(n * value * (1 - value) + Z ** 2 / 4)) / (n + Z ** 2);
  return { value, low: value === 0 ? 0 : centre - reach, high: value === 1 ? 1 : centre + reach, n };
}

/** The mean of independent groups' shares, such as balanced accuracy, by Newcombe's way of joining their intervals. */
export function balancedShareOf(groups: readonly Values[]): Estimate {
  const shares = groups.map(shareOf);
  const value = average(shares.map((share) => share.value));
  const reach = (end: 'low' | 'high') =>
    Math.hypot(...shares.map((share) => share[end] - share.value)) / shares.length;
  const n = shares.reduce((sum, share) => sum + share.n, 0);
  return { value, low: value - reach('low'), high: value + reach('high'), n };
}

/** By nearest rank, between the ranks that bound it. Few values say little of a tail: the interval ends at the largest. */
export function quantileOf(share: number, values: Values): Estimate {
  const sorted = Float64Array.from(values).sort();
  const n = sorted.length;
  const at = (rank: number) => sorted[Math.min(Math.max(rank, 1), n) - 1] ?? NaN;
  const reach = Z * Math.sqrt(n * share * (1 - share));
  return {
    value: at(Math.ceil(n * share)),
    low: at(Math.floor(n * share - reach)),
    high: at(Math.ceil(n * share + reach) + 1),
    n,
  };
}

/** `ours` less `theirs`, question by question. */
export function differences(ours: Values, theirs: Values): number[] {
  if (ours.length !== theirs.length) throw new RangeError('Paired scores must be of the same questions.');
  return ours.map((value, at) => value - (theirs[at] ?? NaN));
}

/** How far `ours` is ahead on the same questions. The difference is significant if its interval leaves out 0. */
export function pairedDifference(ours: Values, theirs: Values): Estimate {
  return meanOf(differences(ours, theirs));
}

/** Likewise for a quantile, such as the median time. */
export function pairedQuantileDifference(share: number, ours: Values, theirs: Values): Estimate {
  const places = differences(ours, theirs).map((_, at) => at);
  const difference = bootstrap((resample) => {
    const drawn = resample(places);
    const quantile = (values: Values) =>
      quantileOf(
        share,
        drawn.map((at) => values[at] ?? NaN),
      ).value;
    return quantile(ours) - quantile(theirs);
  });
  return { ...difference, n: places.length };
}
