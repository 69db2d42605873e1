import { ShirabeError } from '@shirabe/contracts';
import type { ChatCall, ChatMessage, ChatModel } from '../chat/chat-model.ts';
import { jsonReply } from './json-reply.ts';
import { buildPrompt } from './prompt.ts';
import type { Signature } from './signature.ts';
import { withoutThinking } from './thinking.ts';

/** Asks for a signature's output as JSON. A reply that doesn't fit goes back once, with what is wrong with it. */
export async function predict<Input, Output>(
  chat: ChatModel,
  signature: Signature<Input, Output>,
  input: Input,
  call: ChatCall,
): Promise<Output> {
  const { name, model } = signature;
  const json = jsonReply(signature);

  async function ask(messages: ChatMessage[]): Promise<string> {
    const chunks = chat.stream(messages, call, {
      model,
      prompt: name,
      jsonSchema: { name, schema: json.schema },
    });
    let reply = '';
    for await (const piece of withoutThinking(chunks)) reply = 'text' in piece ? reply + piece.text : '';
    return reply;
  }

  function recorded(output: Output): Output {
    call.recorder?.add(signature, input, output, call);
    return output;
  }

  const prompt = buildPrompt(signature, input, call, json);
  const reply = await ask(prompt);
  const first = json.read(reply);
  if ('output' in first) return recorded(first.output);

  const second = json.read(
    await ask([
      ...prompt,
      // Some servers refuse an empty message.
      { role: 'assistant', content: reply || '(nothing)' },
      {
        role: 'user',
        content: `That reply can't be used: ${first.problem}. Reply with the corrected JSON object only.`,
      },
    ]),
  );
  if ('output' in second) return recorded(second.output);
  throw new ShirabeError(
    'model_failed',
    `The chat model ${model ?? chat.name} twice gave a reply to "${name}" that can't be used: ${second.problem}. ` +
      'Choose a model or server that follows JSON schemas.',
  );
}
