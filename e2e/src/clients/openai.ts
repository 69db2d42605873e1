import { expect, test } from '@jest/globals';
import { ChatOpenAI } from '@langchain/openai';
import OpenAI from 'openai';
import { withKey } from '../access/callers.ts';
import { ADMIN_KEY } from '../harness/api.ts';
import { paused } from '../harness/scripted-model.ts';
import { QUESTION, RETRIES, WAIT } from '../suite/corpus.ts';
import { openAi, type Scene } from './scene.ts';

const user = (content) => ({ role: 'user' as const, content });
const request = { model: 'shirabe', messages: [user(QUESTION)] };
const REPLY = `Failed charges are retried five times [1]. The wait doubles after each attempt [2].

---

**Sources**

- [1][2] Billing runbook · Retries · development/runbooks/billing.md`;

export function openAiClients({ api, model }: Scene) {
  const chat = (key?: string) => openAi(api.url(), key).chat.completions;

  test('the models are those of the collections that the caller may read', async () => {
    const { models } = openAi(api.url(), (await withKey(api, 'reader')).bearer);
    const ids = (await models.list()).data.map(({ id }) => id);
    expect(ids).toEqual(['shirabe', 'shirabe/development', 'shirabe/research']);
    const research = await models.retrieve('shirabe/research');
    expect(await api.get('/v1/models/shirabe/research')).toEqual(research);
    await expect(models.retrieve('shirabe/people')).rejects.toMatchObject({
      status: 404,
      code: 'model_not_found',
    });
    expect(await api.get('/v1/models/shirabe%2Fpeople')).toMatchObject({ id: 'shirabe/people' });
  });

  test('a completion is a run, with its sources in the text and an annotation on each marker', async () => {
    model.script = () => `${RETRIES} ${WAIT}`;
    const { id, choices, usage } = await chat().create(request);
    const { content, annotations } = choices[0].message;
    expect(content).toBe(REPLY);
    const cited = annotations.map(({ url_citation }) => url_citation);
    expect(cited.map(({ start_index, end_index }) => content.slice(start_index, end_index))).toEqual([
      '[1]',
      '[2]',
    ]);
    expect(await api.get(cited[0].url.replace(api.url(), ''))).toMatchObject({ title: cited[0].title });
    const { input_tokens, output_tokens } = (await api.get(`/v1/runs/${id}`)).usage;
    expect(usage).toEqual({
      prompt_tokens: input_tokens,
      completion_tokens: output_tokens,
      total_tokens: input_tokens + output_tokens,
    });
    expect(input_tokens).toBeGreaterThan(0);
  });

  test("the SDK's stream helper gets a sentence while the model writes, and ends with the same reply", async () => {
    const { reply, release } = paused(`${RETRIES} The wait doubles`, ' after each attempt [1].');
    model.script = () => reply;
    const stream = chat().stream({ ...request, stream_options: { include_usage: true } });
    const streamed = await stream.on('content', release).finalChatCompletion();
    model.script = () => `${RETRIES} ${WAIT}`;
    const whole = await chat().create(request);
    expect(streamed).toMatchObject({ choices: whole.choices, shirabe: { status: 'answered', degraded: [] } });
    expect(streamed.usage.prompt_tokens).toBe(whole.usage.prompt_tokens);
  });

  test("LangChain's ChatOpenAI works unchanged, streaming or not", async () => {
    model.script = () => `${RETRIES} ${WAIT}`;
    const llm = new ChatOpenAI({
      model: 'shirabe/development',
      apiKey: ADMIN_KEY,
      configuration: { baseURL: `${api.url()}/v1` },
    });
    expect(
      (
        await llm.invoke([
          ['system', 'Be brief.'],
          ['human', QUESTION],
        ])
      ).content,
    ).toBe(REPLY);
    let joined;
    for await (const chunk of await llm.stream(QUESTION)) joined = joined?.concat(chunk) ?? chunk;
    expect(joined.content).toBe(REPLY);
    expect(joined.usage_metadata.input_tokens).toBeGreaterThan(0);
  });

  test("a follow-up is read with the latest turns of a long history, less Shirabe's own source lists", async () => {
    model.script = ({ schemaName }) => (schemaName ? JSON.stringify({ question: QUESTION }) : RETRIES);
    const old = Array.from({ length: 600 }, () => [
      user('ancient '.repeat(200)),
      { role: 'assistant', content: 'Yes.' },
    ]);
    const call = { id: 'c', type: 'function', function: { name: 'clock', arguments: '{}' } };
    const { choices } = await api.expect(200, 'POST', '/v1/chat/completions', {
      model: 'shirabe',
      messages: [
        { role: 'developer', content: [{ type: 'text', text: 'Talk like a pirate.' }] },
        ...old.flat(),
        user([
          { type: 'text', text: 'Tell me about failed charges.' },
          { type: 'image_url', image_url: { url: 'data:,' } },
        ]),
        { role: 'assistant', content: null, tool_calls: [call] },
        { role: 'tool', tool_call_id: 'c', content: 'noon' },
        { role: 'assistant', content: REPLY },
        user([
          { type: 'text', text: 'How many times' },
          { type: 'text', text: 'is it retried?' },
        ]),
      ],
      tools: [{ type: 'function', function: { name: 'clock', parameters: {} } }],
      ...{ tool_choice: 'auto', temperature: 0.2, max_tokens: 5, n: 1, stop: null, chat_id: 'abc' },
    });
    expect(choices[0].message.content).toContain(RETRIES);
    const { prompt } = model.requests()[0];
    expect(prompt).toMatch(/Tell me about failed charges.*The wait doubles/s);
    expect(prompt).not.toMatch(/Sources|runbook|pirate|noon/);
  });

  test("a collection's model searches only there, and an abstention says so", async () => {
    model.script = () => 'NO_ANSWER';
    expect(await chat().create({ ...request, model: 'shirabe/research' })).toMatchObject({
      choices: [
        { message: { content: expect.stringMatching(/^The documents don't say\./), annotations: [] } },
      ],
      shirabe: { status: 'abstained' },
    });
  });

  test('what the answer had to do without is told in its text', async () => {
    model.script = () => ({ status: 400 });
    const completion = await chat().create(request);
    expect(completion).toMatchObject({ shirabe: { degraded: [{ code: 'model_failed' }] } });
    expect(completion.choices[0].message.content).toMatch(
      /retried 5 times \[1\].*\*\*Note\*\*\n\n- .*model/s,
    );
  });

  test.each([
    ['title', '"your title"', QUESTION],
    ['tags', '["tag1"]', []],
    ['follow_ups', '["Next?"]', []],
  ])("Open WebUI's request for a chat's %s gets JSON, and starts no run", async (key, example, value) => {
    const reader = await withKey(api, 'reader');
    const task = `### Task:\nDescribe the chat.\n### Output:\nJSON format: { "${key}": ${example} }\n### Chat History:\n<chat_history>\nUSER: ${QUESTION}\nASSISTANT: ${REPLY}\n</chat_history>`;
    const { choices } = await chat(reader.bearer).create({ model: 'shirabe', messages: [user(task)] });
    expect(JSON.parse(choices[0].message.content)).toEqual({ [key]: value });
    expect((await reader.get('/v1/runs')).items).toEqual([]);
  });

  test.each([
    [{ messages: [user('<attached_files>\n<file name="a"/>\n</attached_files>\n\nWhat?')] }, /attachment/],
    [{ n: 2 }, /one answer/],
    [{ response_format: { type: 'json_object' } }, /answers in text/],
    [{ tool_choice: 'required' }, /can't call/],
    [{ messages: [{ role: 'system', content: 'Hello' }] }, /must hold a user message/],
    [{ messages: [user(' ')] }, /must not be empty/],
    [{ messages: [user('x'.repeat(8001))] }, /at most 8000/],
    [{ messages: [user([{ type: 'image_url', image_url: { url: 'data:,' } }])] }, /attachment \(image_url\)/],
    [
      { messages: [user('### Task:\nUse this.\n<context>\nA file\n</context>\nWhat is it?')] },
      /attachment \(file\)/,
    ],
  ])("what can't be done is refused with the reason (%#)", async (change, reason) => {
    const refusal = await chat()
      .create({ ...request, ...change } as typeof request)
      .catch((error) => error);
    expect(refusal).toBeInstanceOf(OpenAI.BadRequestError);
    expect(refusal).toMatchObject({ type: 'invalid_request_error', message: expect.stringMatching(reason) });
  });

  test("a wrong key, a rate limit, broken JSON and a missing route all come in OpenAI's shape", async () => {
    await expect(chat('wrong').create(request)).rejects.toMatchObject({
      status: 401,
      type: 'authentication_error',
    });
    const { models } = openAi(api.url(), (await withKey(api, 'reader', { subject: 'hasty' })).bearer);
    const hurry = async () => {
      for (let sent = 0; sent < 10; sent++) await models.list();
    };
    await expect(hurry()).rejects.toMatchObject({
      status: 429,
      type: 'rate_limit_error',
      code: 'rate_limited',
    });
    const broken = await api.fetch('POST', '/v1/chat/completions', {}, { body: '{' });
    expect(await broken.json()).toMatchObject({ error: { message: expect.stringContaining('not JSON') } });
    expect(await api.expect(404, 'POST', '/v1/embeddings', {})).toMatchObject({
      error: { code: 'not_found' },
    });
  });

  test('a run that stops in mid-stream is an error, and never a finished answer', async () => {
    model.script = () => paused(`${RETRIES} The wait doubles`).reply;
    const read = async () => {
      for await (const { id, choices } of await chat().create({ ...request, stream: true }))
        if (choices[0].delta.content) await api.expect(200, 'POST', `/v1/runs/${id}/cancel`);
    };
    await expect(read()).rejects.toMatchObject({ code: 'cancelled', type: 'server_error' });
  });
}
