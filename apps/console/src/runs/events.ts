import type { Problem, RunEvent } from '@shirabe/contracts';
import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { ApiError, path, request } from '../api/client.ts';

/** The gateway sends a heartbeat every two seconds, so a connection this quiet is dead. */
const SILENCE_MS = 15_000;

function toEvent({ id, event, data }: EventSourceMessage): RunEvent {
  if (event === 'error') throw new ApiError(JSON.parse(data) as Problem);
  return { id: Number(id), event, data: JSON.parse(data) as unknown } as RunEvent;
}

/** A run's events past `after`, over one connection. It never returns: a stream that stops is `unreachable`. */
export async function* runEvents(
  runId: string,
  after: number,
  signal: AbortSignal,
): AsyncGenerator<RunEvent> {
  const connection = new AbortController();
  const { body } = await request('GET', path`/v1/runs/${runId}/events`, {
    headers: { 'last-event-id': String(after) },
    signal: AbortSignal.any([signal, connection.signal]),
  });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  const messages: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => messages.push(message) });
  try {
    for (;;) {
      const timer = setTimeout(() => connection.abort(), SILENCE_MS);
      const chunk = await reader?.read().catch(() => undefined);
      clearTimeout(timer);
      signal.throwIfAborted();
      if (!chunk || chunk.done)
        throw new ApiError({ code: 'unreachable', status: 0, detail: 'The stream broke off.' });
      parser.feed(chunk.value);
      for (const message of messages.splice(0)) yield toEvent(message);
    }
  } finally {
    connection.abort();
  }
}
