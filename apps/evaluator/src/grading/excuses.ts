// A long, faithful answer nearly always has a sentence that sums up or connects in words of its own.
// Judged one by one, as they are before they are sent, its sentences would fail most such answers.
import { type Comparison, type Finding, passed } from './finding.ts';
import { logOddsOf, type Standard, standingObjection } from './weighing.ts';
import { ANSWER_RISK } from './weights.ts';

/** The odds against a sentence of an answer that scores just at the bar. */
const ODDS_AT_BAR = 0.3;
/** In a shorter answer, each sentence is too much of the whole for an objection to it to be set aside. */
const LONG_ANSWER = 4;

/**
 * Passes the failed sentences of an answer, at the lowest passing score, if none is vetoed and the risk of
 * all its sentences together is small. Otherwise every verdict stands.
 */
export function excuse(
  findings: readonly Finding[],
  standard: Standard,
  allowed = ANSWER_RISK,
  logOdds: (one: Comparison) => number = logOddsOf,
): readonly Finding[] {
  const stating = findings.filter(({ supported, support }) => !supported || support.length > 0);
  const isExcusable = ({ supported, comparison }: Finding): boolean =>
    supported ||
    (comparison !== undefined && (stating.length >= LONG_ANSWER || !standingObjection(comparison, standard)));
  const isMostlySupported = 2 * stating.filter(({ supported }) => supported).length >= stating.length;
  if (!isMostlySupported || !stating.every(isExcusable)) return findings;

  const bar = Math.log(standard.supported_at / (1 - standard.supported_at));
  const risk = stating.reduce(
    (sum, { comparison }) =>
      sum + (comparison ? Math.log1p(ODDS_AT_BAR * Math.exp(bar - logOdds(comparison))) : 0),
    0,
  );
  if (risk > allowed) return findings;
  return findings.map((one) =>
    one.supported ? one : passed(standard.supported_at, one.comparison?.support ?? []),
  );
}
