import type { Prediction, Run } from '@shirabe/contracts';
import { keywords, readMarkers } from '@shirabe/language';
import type { Recorded } from './cases.ts';

/** When one of these failed, the reply says little of the model's own work. */
const SPOILING = new Set(['chat_model', 'evaluator', 'agent']);

/** A run's model calls, each with whether it could serve as an example, should the run be rated well. */
export function withSoundness(run: Run, calls: Prediction[]): Recorded[] {
  const { status, grade, degraded, answer } = run;
  const wentWell =
    status !== 'failed' &&
    status !== 'cancelled' &&
    !degraded.some(({ component }) => SPOILING.has(component)) &&
    (grade?.supported ?? true);
  const sentBack = new Set(
    calls.filter(({ input }) => input.objections).map(({ signature }) => signature.name),
  );
  const sent = new Set(keywords(answer));
  // A grade is of what was sent, which lacks any sentence that was dropped.
  const stood = (output: unknown): boolean =>
    typeof output !== 'string' ||
    (status === 'abstained'
      ? !/\s/.test(output)
      : keywords(readMarkers(output).text).every((term) => sent.has(term)));
  return calls.map((call) => ({
    ...call,
    sound: wentWell && !sentBack.has(call.signature.name) && stood(call.output),
  }));
}
