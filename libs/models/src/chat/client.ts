import type { ChatOpenAICompletions } from '@langchain/openai';
import type { ChatSettings } from '@shirabe/contracts';
import { splitLogin } from '../login.ts';

/** The half of ChatOpenAI that speaks /chat/completions; the whole switches to the Responses API for some model names. */
export async function openClient(model: string, settings: ChatSettings): Promise<ChatOpenAICompletions> {
  const { ChatOpenAICompletions } = await import('@langchain/openai');
  const { url, headers } = splitLogin(settings.base_url);
  // The SDK takes keys, organisations and extra headers from the environment, so none of its headers is sent.
  headers['content-type'] = 'application/json';
  if (settings.api_key) headers.authorization = `Bearer ${settings.api_key}`;
  return new ChatOpenAICompletions({
    model,
    apiKey: 'unused',
    maxTokens: settings.max_output_tokens,
    temperature: settings.temperature,
    maxRetries: 0,
    // Keeps unchecked text out of a graph's `messages` stream.
    tags: ['nostream'],
    configuration: {
      baseURL: url.href,
      logLevel: 'off',
      fetch: (to, init) => fetch(to, { ...init, headers }),
    },
  });
}
