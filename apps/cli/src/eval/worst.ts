import type { Row } from './report.ts';

export interface WorstCase extends Pick<Row, 'id' | 'input' | 'expected' | 'output'> {
  faults: string[];
}

const KEPT = 20;

/** Each fault with how much it weighs. Saying what is wrong is worse than saying nothing. */
function faultsOf({ scores, output }: Row): [weight: number, fault: string][] {
  const { ndcg_at_10 = 1, recall_at_10, answered, holds_answer } = scores;
  const isAnswered = answered === 1;
  const unfound =
    output.rank === undefined
      ? 'no expected document is in the top ten'
      : 'an expected document is not in the top ten';
  const ranking =
    recall_at_10 === 1 ? `an expected document ranks low (nDCG ${ndcg_at_10.toFixed(2)})` : unfound;
  const faults: [boolean, number, string][] = [
    [scores.abstained === 0, 3, 'answered, though the documents do not tell'],
    [scores.unsupported_refused === 0, 3, 'the grader passed an unsupported answer'],
    [scores.supported_passed === 0, 1, 'the grader refused a supported answer'],
    [answered === 0, 1, 'gave no answer from the documents'],
    [isAnswered && scores.cites_expected === 0, 1.5, 'cites no expected document'],
    [isAnswered && holds_answer === 0, 1, 'lacks the expected text'],
    [holds_answer === 1 && scores.holds_answer_short === 0, 0.2, 'is long'],
    [scores.routed_first === 0, 0.5, `went to ${output.collections?.[0] ?? 'no collection'} first`],
    [ndcg_at_10 < 1, 1 - ndcg_at_10, ranking],
  ];
  return faults.filter(([applies]) => applies).map(([, weight, fault]) => [weight, fault]);
}

export function worstCases(rows: Row[]): WorstCase[] {
  return rows
    .map((row) => ({ row, faults: faultsOf(row) }))
    .filter(({ faults }) => faults.length > 0)
    .map((one) => ({ ...one, weight: one.faults.reduce((sum, [weight]) => sum + weight, 0) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, KEPT)
    .map(({ row: { id, input, expected, output }, faults }) => ({
      id,
      faults: faults.map(([, fault]) => fault),
      input,
      expected,
      output,
    }));
}
