import { randomUUID } from 'node:crypto';
import { ShirabeError, toProblem, type Run, type RunEvent } from '@shirabe/contracts';
import { annotate } from './citations.ts';
import { toOpenAiError } from './errors.ts';
import { footerOf } from './footer.ts';
import { withoutEmbeds } from './markdown.ts';
import { RunDetails, unixTime, type Annotation, type Completion } from './protocol.ts';

/** What a completion and each of its chunks start with. */
export type Head = Pick<Completion, 'id' | 'created' | 'model'>;

/** What is known only at the end: the rest of the text, and all that describes the whole. */
export interface Ending extends Pick<Completion, 'usage' | 'shirabe'> {
  rest: string;
  annotations: Annotation[];
}

export function headOf({ run_id, created_at }: Run, model: string): Head {
  return { id: run_id, created: unixTime(created_at), model };
}

function usageOf(prompt_tokens: number, completion_tokens: number): Completion['usage'] {
  return { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };
}

/** A reply that needed no run. */
export function fixedReply(text: string, model: string): { head: Head; ending: Ending } {
  return {
    head: { id: `task-${randomUUID()}`, created: unixTime(new Date().toISOString()), model },
    ending: { rest: text, annotations: [], usage: usageOf(0, 0) },
  };
}

/** A run that failed or was cancelled has no reply, only an error. */
export function refuseUnfinished({ status, error }: Run): void {
  if (error) throw new ShirabeError(error);
  if (status === 'cancelled') throw new ShirabeError('cancelled', 'The run was cancelled. Ask again.');
}

/** `sent` is the text that a stream has already carried, and `base` is the gateway's address. */
export function endingOf(run: Run, base: string, sent = ''): Ending {
  refuseUnfinished(run);
  const answer = sent || withoutEmbeds(run.answer);
  return {
    rest: answer.slice(sent.length) + footerOf(run, answer),
    annotations: annotate(answer, run.citations, base),
    usage: usageOf(run.usage.input_tokens, run.usage.output_tokens),
    shirabe: RunDetails.parse(run),
  };
}

export function toCompletion(head: Head, { rest: content, annotations, usage, shirabe }: Ending): Completion {
  const message = { role: 'assistant', content, refusal: null, annotations } as const;
  const choices = [{ index: 0, message, logprobs: null, finish_reason: 'stop' } as const];
  return { ...head, object: 'chat.completion', choices, usage, shirabe };
}

/** A run's checked sentences as they come, then its ending. */
export async function* piecesOf(
  batches: AsyncIterable<RunEvent[]>,
  base: string,
): AsyncGenerator<string | Ending> {
  let sent = '';
  for await (const events of batches) {
    for (const { event, data } of events) {
      if (event === 'run') yield endingOf(data, base, sent);
      if (event !== 'text') continue;
      const text = withoutEmbeds(data.text, sent);
      sent += text;
      yield text;
    }
  }
}

export async function* toChunks(
  head: Head,
  pieces: AsyncIterable<string | Ending> | Ending[],
  withUsage: boolean,
): AsyncGenerator<string> {
  const frame = (data: object) => `data: ${JSON.stringify(data)}\n\n`;
  const chunk = (fields: object) =>
    frame({ ...head, object: 'chat.completion.chunk', ...(withUsage && { usage: null }), ...fields });
  const choices = (delta: object, finish_reason: 'stop' | null = null) => [
    { index: 0, delta, logprobs: null, finish_reason },
  ];

  yield chunk({ choices: choices({ role: 'assistant', content: '' }) });
  try {
    for await (const piece of pieces) {
      if (typeof piece === 'string') {
        yield chunk({ choices: choices({ content: piece }) });
        continue;
      }
      const { rest: content, annotations, usage, shirabe } = piece;
      // All annotations go in one chunk, because the SDK's stream helper keeps only the last list that it sees.
      yield chunk({ choices: choices({ content, annotations }) });
      yield chunk({ choices: choices({}, 'stop'), shirabe });
      if (withUsage) yield chunk({ choices: [], usage });
    }
  } catch (error) {
    yield frame(toOpenAiError(toProblem(error)));
  }
  yield 'data: [DONE]\n\n';
}
