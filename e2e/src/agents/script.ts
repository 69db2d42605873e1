import type { ChatRequest, Scripted } from '@shirabe/testing';

type Reply = object | ((prompt: string) => object);

export const step = (action: string, input = '') => ({ action, input });

/** The number under which a prompt shows the passage that holds these words. */
export function numberOf(prompt: string, words: string) {
  return prompt
    .split('\n')
    .find((line) => /^\[\d+\]/.test(line) && line.includes(words))
    ?.split(' ')[0];
}

/**
 * Replies for each signature, in turn, of which the last is repeated. A step that has none finishes, plain text is
 * under `text`, and anything else, such as the grader's judge, is refused. `tokens` is what each reply claims to cost.
 */
export function bySignature(replies: Record<string, (Reply | string)[]>, tokens?: number) {
  return ({ schemaName = 'text', prompt }: ChatRequest): Scripted => {
    const own = replies[schemaName] ?? (schemaName.endsWith('_step') ? [step('finish')] : []);
    const reply = own.length > 1 ? own.shift() : own[0];
    if (reply === undefined) return { status: 404 };
    const text =
      typeof reply === 'string' ? reply : JSON.stringify(typeof reply === 'function' ? reply(prompt) : reply);
    if (!tokens) return { chunks: [text] };
    const choices = [{ index: 0, delta: { role: 'assistant', content: text }, finish_reason: 'stop' }];
    const usage = { prompt_tokens: 1, completion_tokens: tokens, total_tokens: tokens + 1 };
    return { raw: `data: ${JSON.stringify({ choices, usage })}\n\ndata: [DONE]\n\n` };
  };
}
