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
  const pieces = withoutThinking(
    chat.stream(buildPrompt(signature, input, call), call, {
      model: signature.model,
      prompt: signature.name,
    }),
  );
  let text = '';
  for await (const piece of pieces) {
    text = 'text' in piece ? text + piece.text : '';
    yield piece;
  }
  call.recorder?.add(signature, input, text.trim(), call);
}
