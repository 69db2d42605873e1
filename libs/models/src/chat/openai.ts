import { setTimeout as sleep } from 'node:timers/promises';
import type { ChatSettings } from '@shirabe/contracts';
import type { ChatModel } from './chat-model.ts';
import { modelFailed } from './failure.ts';
import { announceModel } from './observed.ts';
import { request } from './request.ts';

// Someone is waiting, and a quoted answer now serves them better than a written one in a minute.
const RETRY_WAITS_MS = [200, 600];
const LONGEST_WAIT_MS = 2000;

/** A model on any server that speaks OpenAI's /chat/completions, or none if the settings name none. `onTokens` hears what each request used. */
export function createChatModel(
  settings: ChatSettings,
  onTokens?: (tokens: number) => void,
): ChatModel | undefined {
  const name = settings.model;
  if (!name) return undefined;
  announceModel(name);
  const refusedFormats = new Set<string>();

  return {
    name,
    maxInputTokens: settings.max_input_tokens,
    async *stream(messages, call, { model = name, jsonSchema: wanted, prompt } = {}) {
      const format = `${model} ${wanted?.name ?? ''}`;
      let jsonSchema = refusedFormats.has(format) ? undefined : wanted;
      const waits = [...RETRY_WAITS_MS];
      for (;;) {
        const failure = yield* request(settings, { model, messages, jsonSchema, prompt }, call, onTokens);
        if (!failure) break;
        if (jsonSchema && (failure.status === 400 || failure.status === 422)) {
          jsonSchema = undefined;
          continue;
        }
        const wait = waits.shift();
        if (!failure.transient || wait === undefined) throw modelFailed(model, settings, failure);
        // An abort cuts the wait short, and the next request throws its reason.
        const { signal } = call;
        await sleep(Math.min(failure.retryAfterMs ?? wait, LONGEST_WAIT_MS), null, { signal }).catch(
          () => undefined,
        );
      }
      // Only a success without the format shows that the format was what the server refused.
      if (wanted && !jsonSchema) refusedFormats.add(format);
    },
  };
}
