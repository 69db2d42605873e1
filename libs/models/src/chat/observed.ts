import type { ChatSettings } from '@shirabe/contracts';
import { begin, chatOperation, chatReport, counter, currentTrace, timer } from '@shirabe/telemetry';
import type { ChatMessage } from './chat-model.ts';

const calls = counter('chat_calls_total', 'Requests to the chat model, retries included.', [
  'model',
  'outcome',
]);
const tokens = counter('chat_tokens_total', "The server's count, or else an estimate.", [
  'model',
  'direction',
]);
const latency = timer('chat_duration_seconds', "Time to the end of the chat model's reply.", ['model']);

/** A request is `stopped` when its caller has read enough, or is cancelled or out of time. */
const outcomes = ['ok', 'failed', 'stopped'] as const;

/** Starts a model's series at zero, so that the first failure shows as a rise. */
export function announceModel(model: string): void {
  for (const outcome of outcomes) calls.inc({ model, outcome }, 0);
  for (const direction of ['input', 'output']) tokens.inc({ model, direction }, 0);
}

export interface ObservedRequest {
  /** Notes that a part of the reply has come. */
  heard(): void;
  end(reply: Parameters<typeof chatReport>[0], error?: Error): void;
}

/** The span, the LangSmith run and the metrics of one request. */
export function observeRequest(
  { base_url, max_output_tokens: maxTokens, temperature }: ChatSettings,
  { model, prompt, messages }: { model: string; prompt?: string; messages: ChatMessage[] },
): ObservedRequest {
  const operation = chatOperation({
    model,
    prompt,
    messages,
    server: new URL(base_url),
    maxTokens,
    temperature,
  });
  const observation = begin(operation, currentTrace());
  const started = performance.now();
  const seconds = (): number => (performance.now() - started) / 1000;
  let firstChunkSeconds: number | undefined;
  return {
    heard: () => void (firstChunkSeconds ??= seconds()),
    end(reply, error) {
      calls.inc({ model, outcome: error ? 'failed' : reply.finish ? 'ok' : 'stopped' });
      tokens.inc({ model, direction: 'input' }, reply.input_tokens);
      tokens.inc({ model, direction: 'output' }, reply.output_tokens);
      latency.observe({ model }, seconds());
      observation.end(chatReport({ ...reply, firstChunkSeconds }), error);
    },
  };
}
