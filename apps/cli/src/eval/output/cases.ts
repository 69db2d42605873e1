import type { Row } from '../report.ts';

/** A run's answers as cases.jsonl. The labels are left to a person: the grader's own would only agree with it. */
export function unlabelledCases(rows: Row[]): string {
  return rows
    .filter(({ output }) => output.status === 'answered')
    .map(({ id, input: { question }, output: { answer, citations = [] } }) => {
      const sources = citations.map(({ quote }) => quote);
      return `${JSON.stringify({ id, supported: null, question, answer, sources })}\n`;
    })
    .join('');
}
