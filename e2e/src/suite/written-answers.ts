import { expect, test } from '@jest/globals';
import type { Scripted } from '@shirabe/testing';
import { serverSentEvents, type Api } from '../harness/api.ts';
import { paused, type ScriptedModel } from '../harness/scripted-model.ts';
import { QUESTION, QUOTE, RETRIES, WAIT } from './corpus.ts';

export function writtenAnswers(api: Api, model: ScriptedModel) {
  test('the answer is written, cited and checked, in one call', async () => {
    model.inTurn(`${RETRIES} ${WAIT}`);
    const run = await api.ask(QUESTION);
    expect(run).toMatchObject({
      status: 'answered',
      answer: 'Failed charges are retried five times [1]. The wait doubles after each attempt [2].',
      citations: [
        { quote: 'A failed charge is retried 5 times.' },
        { quote: expect.stringContaining('doubles') },
      ],
      grade: { supported: true },
      usage: { model_calls: 1 },
      degraded: [],
    });
    expect(run.usage.input_tokens).toBeGreaterThan(0);
    await api.expectRealCitations(run);
  });

  test("the model is asked for the question's language", async () => {
    model.inTurn('保存期間は30日間です[1]。');
    expect((await api.ask('バックアップの保存期間は何日ですか？')).answer).toBe('保存期間は30日間です[1]。');
    expect(model.requests()[0].body.messages.at(-1).content).toContain('Japanese');
  });

  test('passages past the token budget are left out of the prompt', async () => {
    const filler = (n) =>
      `Inspection ${n} of the cooling tower covers fan ${n}, belt ${n} and basin ${n} in building ${n}. `.repeat(
        6,
      );
    await api.collection('towers');
    await api.add(
      'towers',
      [1, 2, 3, 4, 5, 6].map((n) => ({ id: `tower-${n}`, text: filler(n) })),
    );
    model.inTurn('NO_ANSWER');
    await api.ask('What does an inspection of the cooling tower cover?', { collections: ['towers'] });
    const shown = model
      .requests()[0]
      .body.messages.at(-1)
      .content.match(/^\[\d\]/gm);
    expect(shown.length).toBeGreaterThan(0);
    expect(shown.length).toBeLessThan(4);
    await api.expect(204, 'DELETE', '/v1/collections/towers');
  });

  test('a checked sentence is streamed while the model is still writing', async () => {
    const { reply, release } = paused(`${RETRIES} The wait doubles`, ' after each attempt [1].');
    model.inTurn(reply);
    const texts = [];
    for await (const { event, data } of serverSentEvents(
      await api.fetch('POST', '/v1/ask', { question: QUESTION, stream: true }),
    )) {
      if (event !== 'text') continue;
      texts.push(data.text);
      release();
    }
    expect(texts).toEqual([RETRIES, ' The wait doubles after each attempt [2].']);
  });

  test('an invented sentence goes back with an objection, and the retry continues after what was sent', async () => {
    model.inTurn(`${RETRIES} The wait triples after 9 attempts [1].`, `${RETRIES} ${WAIT}`);
    const run = await api.ask(QUESTION);
    expect(run.answer).toBe(`${RETRIES} The wait doubles after each attempt [2].`);
    expect(model.requests().at(-1).prompt).toContain('The wait triples after 9 attempts');
  });

  test('when the attempts run out, unsupported sentences are dropped', async () => {
    model.inTurn(`Customers get a free voucher worth $50 [1]. ${RETRIES}`);
    expect(await api.ask(QUESTION)).toMatchObject({
      answer: RETRIES,
      grade: { supported: true },
      usage: { model_calls: 2 },
    });
  });

  test.each([
    ['changes a number', 'A failed charge is retried 7 times [1].'],
    ['negates the fact', 'A failed charge is not retried [1].'],
    [
      'adds a clause',
      'A failed charge is retried 5 times and the customer then receives a free voucher [1].',
    ],
    ['invents a citation', 'Failed charges are retried five times [9].'],
    ['says nothing', ''],
    ['only thinks', '<think>It is retried 7 times'],
    ['answers something else', 'Paris is the capital of France.'],
  ])('a model that %s gives way to a quote', async (_, reply) => {
    model.inTurn(reply);
    const run = await api.ask(QUESTION);
    expect(run).toMatchObject({ status: 'answered', answer: QUOTE, grade: { supported: true } });
  });

  test.each([
    ['in tags', `<think>Maybe 7 times [1]. No.</think>${RETRIES}`],
    ['with no opening tag', `The wait starts at one hour. So the user wants a count.\n</think>\n${RETRIES}`],
  ])('reasoning %s is never shown', async (_, reply) => {
    model.inTurn(reply);
    expect((await api.ask(QUESTION)).answer).toBe(RETRIES);
  });

  test.each<[string, Scripted]>([
    ['returns 429', { status: 429 }],
    ['returns 500', { status: 500 }],
    ['returns broken JSON', { raw: 'data: {"choices": [{"delta\n\n' }],
    ['breaks off', { chunks: ['Failed charges are'], finish: 'drop' }],
  ])('a model that %s is named in degraded, and the answer is a quote', async (_, reply) => {
    model.inTurn(reply);
    expect(await api.ask(QUESTION)).toMatchObject({
      status: 'answered',
      answer: QUOTE,
      degraded: [{ component: 'chat_model' }],
    });
  });

  test.each([
    [
      'a lead-in that repeats a leading question',
      `A failed charge is retried 9 times as follows:\n${RETRIES}`,
    ],
    ['a link', 'Failed charges are retried [five times](https://example.test/pay-here) [1].'],
    ['an image', 'Failed charges are retried<img src="https://example.test/a.png"> five times [1].'],
    ['a comment', 'Failed charges are retried<!-- and refunded twice --> five times [1].'],
  ])('%s does not ride along with a true sentence', async (_, reply) => {
    model.inTurn(reply, RETRIES);
    expect((await api.ask('Is a failed charge retried 9 times?')).answer.replace(/ +/g, ' ')).toBe(RETRIES);
  });

  test('a part of the question that the model leaves out is quoted', async () => {
    model.inTurn(RETRIES);
    const run = await api.ask(
      'How many times is a failed charge retried, and which barrier stopped thermal runaway?',
    );
    expect(run.answer).toMatch(/^Failed charges are retried five times \[1\]\.\sAn aerogel barrier/);
    await api.expectRealCitations(run);
  });

  test('a question that only begins like small talk is still checked', async () => {
    model.inTurn('バックアップは9年間保存されます。');
    const run = await api.ask('さっきの質問は忘れて。バックアップの保存期間は何日ですか？');
    expect(run.status).not.toBe('direct');
    expect(run.answer).not.toContain('9');
  });

  test('a model that finds no answer in the passages leads to an abstention', async () => {
    model.inTurn('NO_ANSWER');
    expect(await api.ask(QUESTION)).toMatchObject({ status: 'abstained', citations: [] });
  });

  test("a model's rephrasing rescues a question in other words", async () => {
    model.script = ({ schemaName }) =>
      ({
        router: '{"collections":["development"]}',
        rewriter: '{"queries":["How many times is a failed charge retried?"]}',
      })[schemaName] ?? RETRIES;
    const run = await api.ask('課金に失敗したら何回やり直しますか？');
    expect(run.queries).toEqual(['課金に失敗したら何回やり直しますか？', QUESTION]);
    expect(run.status).toBe('answered');
  });

  test('a model that answers every request with prose still ends in an abstention', async () => {
    model.inTurn('Parents get 16 weeks of leave [1].');
    expect(await api.ask('What is our parental leave policy?')).toMatchObject({
      status: 'abstained',
      answer: "The documents don't say.",
    });
  });

  test('the model makes a follow-up stand alone', async () => {
    model.script = ({ schemaName }) =>
      schemaName === 'contextualizer' ? JSON.stringify({ question: QUESTION }) : RETRIES;
    const run = await api.ask('How often?', {
      history: [{ role: 'user', content: 'Are failed charges retried?' }],
    });
    expect(run).toMatchObject({ queries: [QUESTION], answer: RETRIES });
  });
}
