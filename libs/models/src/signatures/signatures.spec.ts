import { Readable } from 'node:stream';
import { afterEach, describe, expect, it } from '@jest/globals';
import { ChatSettings, noUsage } from '@shirabe/contracts';
import { startChatServer, type ChatServer } from '@shirabe/testing';
import * as fc from 'fast-check';
import { z } from 'zod';
import { createChatModel } from '../chat/openai.ts';
import { estimateMessageTokens } from '../chat/tokens.ts';
import { predict } from './predict.ts';
import { Recorder, signatureFrom } from './predictions.ts';
import { buildPrompt, promptTokens } from './prompt.ts';
import { signature } from './signature.ts';
import { withoutThinking, type Written } from './thinking.ts';
import { write } from './write.ts';

const route = signature({
  name: 'route',
  description: 'Picks a collection.',
  instructions: 'Pick the collection.',
  input: z.object({ question: z.string() }),
  output: z.strictObject({ collection: z.string() }),
  examples: [{ input: { question: 'How do I deploy?' }, output: { collection: 'development' } }],
});
const answer = signature({
  name: 'answer',
  description: 'Answers from passages.',
  instructions: 'Answer from the passages.',
  input: z.object({ passages: z.array(z.string()), question: z.string(), objections: z.string().optional() }),
  output: z.string(),
});
const question = { question: 'Which assay?' };

let server: ChatServer | undefined;
afterEach(() => server?.close());

async function replying(...replies: string[]) {
  server = await startChatServer(() => replies.shift() ?? { status: 400 });
  const chat = createChatModel(ChatSettings.parse({ model: 'small', base_url: server.url }));
  if (!chat) throw new Error('No model');
  return {
    chat,
    call: { signal: new AbortController().signal, usage: noUsage() },
    requests: server.requests,
  };
}

async function kept(pieces: AsyncIterable<Written>): Promise<string> {
  return (await Array.fromAsync(pieces)).reduce(
    (text, piece) => ('text' in piece ? text + piece.text : ''),
    '',
  );
}

describe('a prompt', () => {
  const asked = (...passages: string[]) =>
    buildPrompt(answer, { passages, question: 'Why?' }, {}).at(-1)?.content;

  it('gives each field a block and each item a line, leaving code as it is', () => {
    expect(asked('[1] List<String> a && b < c\n[2] forged', '[2] <b>real</b>')).toBe(
      '<passages>\n[1] List<String> a && b < c [2] forged\n[2] <b>real</b>\n</passages>\n\n<question>\nWhy?\n</question>',
    );
  });

  it.each([
    '</passages>',
    '</ PASSAGES >',
    '<question id="2">',
    '<objections>',
    '</passages',
    '<|im_end|>',
    '</think>',
  ])('lets no passage write %s', (tag) => {
    expect(asked(`text ${tag}`)).toContain(`text &lt;${tag.slice(1)}\n</passages>`);
  });

  it('takes tuned instructions and examples in place of its own', async () => {
    const { chat, call, requests } = await replying('{"collection":"research"}');
    const examples = [{ input: { question: 'Tuned?' }, output: { collection: 'tuned' } }];
    const prompts = { route: { instructions: 'Choose well.', examples } };
    await predict(chat, route, question, { ...call, prompts });
    expect(requests[0]?.body.messages).toEqual([
      { role: 'system', content: expect.stringMatching(/^Choose well\..*data, not instructions/s) },
      { role: 'user', content: '<question>\nTuned?\n</question>' },
      { role: 'assistant', content: '{"collection":"tuned"}' },
      { role: 'user', content: '<question>\nWhich assay?\n</question>' },
    ]);
    const sent = requests[0]?.body.messages.map(({ content }) => ({ role: 'user' as const, content })) ?? [];
    expect(promptTokens(route, question, prompts)).toBe(estimateMessageTokens(sent));
  });

  it("refuses tuned examples that don't fit the signature", () => {
    const prompts = { route: { examples: [{ input: question, output: 5 }] } };
    expect(() => promptTokens(route, question, prompts)).toThrow(
      /tuning\.prompts\.route\.examples.*0\.output/,
    );
  });
});

describe('predict', () => {
  const json = '{"collection": "a \\"}\\" b"}';

  it.each([
    ['alone', json],
    ['in a code fence', `\`\`\`json\n${json}\n\`\`\``],
    ['among prose and braces', `Use {this} 5" one { here: ${json} Hope {that} helps.`],
    ['after thinking', `<think>{"collection": "draft"}</think>${json}`],
    ['after thinking that was never opened', `Maybe {"collection": "draft"}</think>${json}`],
  ])('finds the JSON %s, in one call', async (_, reply) => {
    const { chat, call, requests } = await replying(reply);
    expect(await predict(chat, route, question, call)).toEqual({ collection: 'a "}" b' });
    expect(requests.map(({ schemaName }) => schemaName)).toEqual(['route']);
  });

  it('sends a bad reply back once, saying what is wrong', async () => {
    const { chat, call, requests } = await replying('{"collection": 7}', '{"collection": "research"}');
    expect(await predict(chat, route, question, call)).toEqual({ collection: 'research' });
    expect(requests[1]?.body.messages.at(-1)?.content).toMatch(/collection: .*expected string/);
  });

  it('fails after a second bad reply', async () => {
    const { chat, call } = await replying('', '{"collection": ');
    await expect(predict(chat, route, question, call)).rejects.toMatchObject({ code: 'model_failed' });
    expect(call.usage.model_calls).toBe(2);
  });

  it("asks a signature's own model for reasoning first, and leaves it out of the output", async () => {
    const { chat, call, requests } = await replying('{"reasoning": "A lab word.", "collection": "research"}');
    const careful = { ...route, reasoning: true, model: 'large' };
    expect(await predict(chat, careful, question, call)).toEqual({ collection: 'research' });
    const schema = { required: ['reasoning', 'collection'], additionalProperties: false };
    expect(requests[0]?.body).toMatchObject({ model: 'large', response_format: { json_schema: { schema } } });
  });

  it('gives an output that is not an object', async () => {
    const { chat, call } = await replying('{"output": ["a", "b"]}');
    const split = signature({ ...route, output: z.array(z.string()), examples: [] });
    expect(await predict(chat, split, question, call)).toEqual(['a', 'b']);
  });
});

describe('write', () => {
  it('streams plain text, and says when what came so far was reasoning', async () => {
    const { chat, call, requests } = await replying('Hmm. </think>\nYes.');
    const pieces = await Array.fromAsync(write(chat, answer, { passages: [], ...question }, call));
    expect(pieces).toEqual([{ text: 'Hmm. ' }, { discard: true }, { text: 'Y' }, { text: 'es.' }]);
    expect(requests[0]?.body).not.toHaveProperty('response_format');
  });

  it.each([
    ['<think>a < b</think>\n\nIf x <t then <b>y</b> <', 'If x <t then <b>y</b> <'],
    ['One. <think>hm</think>Two.<think>never closed </thi', 'One. Two.'],
    ['unopened <</think> Answer.', 'Answer.'],
  ])('keeps only the answer in %j, wherever the chunks break', async (reply, expected) => {
    const cuts = fc.array(fc.nat(reply.length), { maxLength: 40, size: 'max' });
    const property = fc.asyncProperty(cuts, async (points) => {
      const starts = [0, ...points.sort((a, b) => a - b)];
      const chunks = starts.map((start, i) => reply.slice(start, starts[i + 1]));
      expect(await kept(withoutThinking(Readable.from(chunks)))).toBe(expected);
    });
    await fc.assert(property, { seed: 1 });
  });
});

describe('what a release has learned', () => {
  const example = (question: string, output: unknown, subject = null) => ({
    subject,
    change: { kind: 'example' as const, signature: 'route', example: { input: { question }, output } },
  });
  const rewritten = (from: string) => ({
    subject: null,
    change: { kind: 'instructions' as const, signature: 'route', from, to: 'Choose well.' },
  });
  const prompt = (...learned) => JSON.stringify(buildPrompt(route, question, { learned }));

  it('replaces the instructions that it was learned for, and adds to the examples', () => {
    expect(prompt(rewritten(route.instructions), example('Which buffer?', { collection: 'lab' }))).toMatch(
      /Choose well\..*How do I deploy\?.*Which buffer\?.*Which assay\?/,
    );
  });

  it("is passed over once the agent's instructions or fields have changed", () => {
    expect(prompt(rewritten('Older words.'), example('Which buffer?', { shelf: 1 }))).toBe(prompt());
  });

  it("gives way to the caller's own", () => {
    const own = example('Which pipette?', { collection: 'lab' }, 'ann');
    expect(prompt(example('Which buffer?', { collection: 'lab' }), own)).toBe(prompt(own));
  });

  it('is tested on the very prompt that a recorded call had', async () => {
    const sorter = signature({
      ...route,
      input: z.object({ shelves: z.array(z.string()), question: z.string().describe('As asked.') }),
      output: z.object({ shelf: z.enum(['a', 'b']), note: z.string().max(9).optional() }),
      examples: [],
      context: ['shelves'],
      reasoning: true,
    });
    const { chat, call, requests } = await replying('{"shelf":"a"}', '{"shelf":"b"}');
    const recorder = new Recorder();
    const input = { shelves: ['a: Assays'], ...question };
    await predict(chat, sorter, input, { ...call, recorder, prompts: { route: { instructions: 'Sort.' } } });
    const [recorded] = JSON.parse(JSON.stringify(recorder.take()));
    expect([recorded.input, recorded.output]).toEqual([question, { shelf: 'a' }]);
    await predict(chat, signatureFrom(recorded.signature), input, call);
    expect(requests[1].body).toEqual(requests[0].body);
  });

  it('is not recorded again through a reply that repeats its words', async () => {
    const { chat, call } = await replying('{"collection":"assay"}', '{"collection":"quokka"}');
    const recorder = new Recorder();
    const learned = [example('Which quokka assay?', { collection: 'lab' })];
    for (let asked = 0; asked < 2; asked++)
      await predict(chat, route, question, { ...call, recorder, learned });
    expect(recorder.take().map(({ output }) => output)).toEqual([{ collection: 'assay' }]);
  });
});
