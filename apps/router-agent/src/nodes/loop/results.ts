import { z } from 'zod';
import { MemberResult } from '@shirabe/contracts';
import type { Transcript } from '../../services/transcript.ts';

const WithResults = z.object({ results: z.array(MemberResult) });

// Results quote documents, so they are kept in the run's output, which goes when a document does, and not in checkpoints.

export function resultsOf(transcript: Transcript): MemberResult[] {
  return WithResults.safeParse(transcript.outcome.output).data?.results ?? [];
}

/** A step that is taken again after a crash replaces its own result. */
export function keepResult(transcript: Transcript, result: MemberResult): Promise<void> {
  const results = [...resultsOf(transcript).filter(({ step }) => step !== result.step), result];
  return transcript.step('hand_back', `Took back the result of ${result.agent}`, { output: { results } });
}
