import type { AIMessageChunk, UsageMetadata } from '@langchain/core/messages';
import type { ChatSettings } from '@shirabe/contracts';
import type { ChatCall, ChatMessage, JsonFormat } from './chat-model.ts';
import { openClient } from './client.ts';
import { failureOfError, failureOfFinish, modelFailed, silence, type Failure } from './failure.ts';
import { observeRequest } from './observed.ts';
import { estimateChatTokens, estimateMessageTokens } from './tokens.ts';

export interface ChatRequest {
  model: string;
  messages: ChatMessage[];
  jsonSchema?: JsonFormat;
  prompt?: string;
}

function countOr(reported: number | undefined, estimate: () => number): number {
  return reported && Number.isInteger(reported) && reported > 0 ? reported : estimate();
}

/** One HTTP request. Yields the reply's text, and returns what went wrong, if anything did. */
export async function* request(
  settings: ChatSettings,
  { model, messages, jsonSchema, prompt }: ChatRequest,
  { signal, usage }: ChatCall,
  onTokens?: (tokens: number) => void,
): AsyncGenerator<string, Failure | undefined> {
  const client = await openClient(model, settings);
  signal.throwIfAborted();
  const stop = new AbortController();
  const watch = (): NodeJS.Timeout =>
    setTimeout(() => {
      stop.abort();
    }, settings.timeout_seconds * 1000);
  let timer = watch();
  let chunks: AsyncIterator<AIMessageChunk, unknown> | undefined;
  let reply = '';
  let finish: unknown;
  let reported: UsageMetadata | undefined;
  let failure: Failure | undefined;

  const observed = observeRequest(settings, { model, prompt, messages });
  usage.model_calls += 1;
  try {
    chunks = await client.stream(
      messages.map(({ role, content }) => [role, content]),
      {
        signal: AbortSignal.any([signal, stop.signal]),
        response_format: jsonSchema && { type: 'json_schema', json_schema: { ...jsonSchema, strict: true } },
      },
    );
    // Not `for await`: leaving that waits for the stream's pending read, which only the abort below ends.
    for (let next = await chunks.next(); !next.done; next = await chunks.next()) {
      const chunk = next.value;
      // The time that the consumer takes is not the model's silence.
      clearTimeout(timer);
      observed.heard();
      finish = chunk.response_metadata.finish_reason ?? finish;
      reported = chunk.usage_metadata ?? reported;
      reply += chunk.text;
      if (chunk.text) yield chunk.text;
      signal.throwIfAborted();
      timer = watch();
    }
    failure = failureOfFinish(finish, settings);
    return failure;
  } catch (error) {
    signal.throwIfAborted();
    failure = stop.signal.aborted ? silence(settings.timeout_seconds) : failureOfError(error, settings);
    // Text that has gone out can't be taken back.
    return reply ? { ...failure, transient: false, status: undefined } : failure;
  } finally {
    clearTimeout(timer);
    stop.abort();
    await chunks?.return?.().catch(() => undefined);
    // A request that was refused used no tokens.
    const input_tokens = chunks ? countOr(reported?.input_tokens, () => estimateMessageTokens(messages)) : 0;
    const output_tokens = chunks ? countOr(reported?.output_tokens, () => estimateChatTokens(reply)) : 0;
    usage.input_tokens += input_tokens;
    usage.output_tokens += output_tokens;
    onTokens?.(input_tokens + output_tokens);
    observed.end(
      { text: reply, finish: typeof finish === 'string' ? finish : undefined, input_tokens, output_tokens },
      failure && modelFailed(model, settings, failure),
    );
  }
}
