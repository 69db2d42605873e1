import type { ChatCall, ChatModel } from '../chat/chat-model.ts';
import { buildPrompt } from './prompt.ts';
import type { Signature } from './signature.ts';
import { withoutThinking, type Written } from './thinking.ts';

/** Streams a signature's output as plain text, without the model's reasoning. */
export async function* write<Input>(
  chat: ChatModel,
  signature: Signature<Input, string>,
  input: Input,
  call: ChatCall,
): AsyncIterable<Written> {
  yield* withoutThinking(
    chat.stream(buildPrompt(signature, input, call.prompts), call, {
      model: signature.model,
      prompt: signature.name,
    }),
  );
}
