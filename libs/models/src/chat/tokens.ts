import type { ChatMessage } from './chat-model.ts';

const LETTERS_PER_TOKEN = 5;
const TOKENS_PER_WIDE_CHARACTER = 2;
/** What a chat template puts around each message. */
const TOKENS_PER_MESSAGE = 6;

/** Errs on the high side, since the server's tokenizer is unknown and some servers cut a long prompt without a word. */
export function estimateChatTokens(text: string): number {
  let tokens = 0;
  for (const [piece, word] of text.matchAll(/([A-Z]?[a-z]+)|[A-Z]{1,2}| {2,8}|[^ ]/g)) {
    if (word) tokens += Math.ceil(word.length / LETTERS_PER_TOKEN);
    else tokens += piece < '\u0080' ? 1 : TOKENS_PER_WIDE_CHARACTER;
  }
  return tokens;
}

export function estimateMessageTokens(messages: ChatMessage[]): number {
  return messages.reduce((sum, { content }) => sum + TOKENS_PER_MESSAGE + estimateChatTokens(content), 0);
}
