import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import {
  eventually,
  startChatServer,
  type ChatRequest,
  type ChatServer,
  type Scripted,
} from '@shirabe/testing';
import { serverSentEvents } from '../harness/api.ts';
import type { Deployment } from '../harness/deployment.ts';

const QUESTION = 'How many times is a failed charge retried?';
const QUOTE = 'A failed charge is retried 5 times [1].';
const RETRIES = 'Failed charges are retried five times [1].';
const WAIT = 'The wait doubles after each attempt [1].';

/** The chat model is a scripted server on loopback; everything else is real. */
export function writtenAnswers(deployment: Deployment) {
  const { api } = deployment;
  let server: ChatServer;
  let script: (request: ChatRequest) => Scripted;
  const inTurn = (...replies: Scripted[]) =>
    (script = () => (replies.length > 1 ? replies.shift() : replies[0]));

  /** A reply that stops after its first chunk until it is let go. */
  function paused(first: string, rest = '') {
    const { promise, resolve } = Promise.withResolvers();
    async function* chunks() {
      yield first;
      await promise;
      yield rest;
    }
    return { reply: { chunks: chunks() }, release: resolve };
  }
  const firstRequest = () => eventually(() => ({ closed: server.requests[0].closed }));
  const start = (timeout_seconds: number) =>
    deployment.start({
      env: { SHIRABE_MODEL: 'scripted', OPENAI_BASE_URL: server.url },
      config: { chat: { timeout_seconds, max_input_tokens: 700 } },
    });

  describe('with a chat model', () => {
    beforeAll(async () => {
      server = await startChatServer((request) => script(request));
      await start(600);
    }, 120_000);
    beforeEach(() => void (server.requests.length = 0));
    afterAll(() => server.close());

    test('the answer is written, cited and checked, in one call', async () => {
      inTurn(`${RETRIES} ${WAIT}`);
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
      inTurn('保存期間は30日間です[1]。');
      expect((await api.ask('バックアップの保存期間は何日ですか？')).answer).toBe(
        '保存期間は30日間です[1]。',
      );
      expect(server.requests[0].body.messages.at(-1).content).toContain('Japanese');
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
      inTurn('NO_ANSWER');
      await api.ask('What does an inspection of the cooling tower cover?', { collections: ['towers'] });
      const shown = server.requests[0].body.messages.at(-1).content.match(/^\[\d\]/gm);
      expect(shown.length).toBeGreaterThan(0);
      expect(shown.length).toBeLessThan(4);
      await api.expect(204, 'DELETE', '/v1/collections/towers');
    });

    test('a checked sentence is streamed while the model is still writing', async () => {
      const { reply, release } = paused(`${RETRIES} The wait doubles`, ' after each attempt [1].');
      inTurn(reply);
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
      inTurn(`${RETRIES} The wait triples after 9 attempts [1].`, `${RETRIES} ${WAIT}`);
      const run = await api.ask(QUESTION);
      expect(run.answer).toBe(`${RETRIES} The wait doubles after each attempt [2].`);
      expect(server.requests.at(-1).prompt).toContain('The wait triples after 9 attempts');
    });

    test('when the attempts run out, unsupported sentences are dropped', async () => {
      inTurn(`Customers get a free voucher worth $50 [1]. ${RETRIES}`);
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
      inTurn(reply);
      const run = await api.ask(QUESTION);
      expect(run).toMatchObject({ status: 'answered', answer: QUOTE, grade: { supported: true } });
    });

    test.each([
      ['in tags', `<think>Maybe 7 times [1]. No.</think>${RETRIES}`],
      [
        'with no opening tag',
        `The wait starts at one hour. So the user wants a count.\n</think>\n${RETRIES}`,
      ],
    ])('reasoning %s is never shown', async (_, reply) => {
      inTurn(reply);
      expect((await api.ask(QUESTION)).answer).toBe(RETRIES);
    });

    test.each<[string, Scripted]>([
      ['returns 429', { status: 429 }],
      ['returns 500', { status: 500 }],
      ['returns broken JSON', { raw: 'data: {"choices": [{"delta\n\n' }],
      ['breaks off', { chunks: ['Failed charges are'], finish: 'drop' }],
    ])('a model that %s is named in degraded, and the answer is a quote', async (_, reply) => {
      inTurn(reply);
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
      inTurn(reply, RETRIES);
      expect((await api.ask('Is a failed charge retried 9 times?')).answer.replace(/ +/g, ' ')).toBe(RETRIES);
    });

    test('a part of the question that the model leaves out is quoted', async () => {
      inTurn(RETRIES);
      const run = await api.ask(
        'How many times is a failed charge retried, and which barrier stopped thermal runaway?',
      );
      expect(run.answer).toMatch(/^Failed charges are retried five times \[1\]\.\sAn aerogel barrier/);
      await api.expectRealCitations(run);
    });

    test('a question that only begins like small talk is still checked', async () => {
      inTurn('バックアップは9年間保存されます。');
      const run = await api.ask('さっきの質問は忘れて。バックアップの保存期間は何日ですか？');
      expect(run.status).not.toBe('direct');
      expect(run.answer).not.toContain('9');
    });

    test('a model that finds no answer in the passages leads to an abstention', async () => {
      inTurn('NO_ANSWER');
      expect(await api.ask(QUESTION)).toMatchObject({ status: 'abstained', citations: [] });
    });

    test("a model's rephrasing rescues a question in other words", async () => {
      script = ({ schemaName }) =>
        ({
          router: '{"collections":["development"]}',
          rewriter: '{"queries":["How many times is a failed charge retried?"]}',
        })[schemaName] ?? RETRIES;
      const run = await api.ask('課金に失敗したら何回やり直しますか？');
      expect(run.queries).toEqual(['課金に失敗したら何回やり直しますか？', QUESTION]);
      expect(run.status).toBe('answered');
    });

    test('a model that answers every request with prose still ends in an abstention', async () => {
      inTurn('Parents get 16 weeks of leave [1].');
      expect(await api.ask('What is our parental leave policy?')).toMatchObject({
        status: 'abstained',
        answer: "The documents don't say.",
      });
    });

    test('the model makes a follow-up stand alone', async () => {
      script = ({ schemaName }) =>
        schemaName === 'contextualizer' ? JSON.stringify({ question: QUESTION }) : RETRIES;
      const run = await api.ask('How often?', {
        history: [{ role: 'user', content: 'Are failed charges retried?' }],
      });
      expect(run).toMatchObject({ queries: [QUESTION], answer: RETRIES });
    });

    test('a thread takes one run at a time, and cancelling stops the model call', async () => {
      inTurn({ hang: true });
      const { run_id, thread_id } = await api.expect(202, 'POST', '/v1/ask', {
        question: QUESTION,
        background: true,
      });
      const { closed } = await firstRequest();
      expect((await api.expect(409, 'POST', '/v1/ask', { question: QUESTION, thread_id })).code).toBe(
        'thread_busy',
      );
      expect((await api.expect(200, 'POST', `/v1/runs/${run_id}/cancel`)).status).toBe('cancelled');
      await closed;
    });

    test('a dropped request cancels its run, and a dropped stream does not', async () => {
      const { reply, release } = paused('', RETRIES);
      inTurn({ hang: true }, reply);
      const plain = new AbortController();
      const asked = api
        .fetch('POST', '/v1/ask', { question: QUESTION }, { signal: plain.signal })
        .catch(() => undefined);
      const { closed } = await firstRequest();
      plain.abort();
      await Promise.all([asked, closed]);
      expect((await api.get('/v1/runs?limit=1')).items[0].status).toBe('cancelled');

      const stream = await api.fetch('POST', '/v1/ask', { question: QUESTION, stream: true });
      await stream.body.cancel();
      await eventually(() => expect(server.requests).toHaveLength(2));
      release();
      expect(await api.ended(stream.headers.get('location').split('/').at(-1))).toMatchObject({
        status: 'answered',
        answer: RETRIES,
      });
    });

    test('after kill -9, a run resumes from its checkpoint and repeats nothing that it sent', async () => {
      inTurn(paused(`${RETRIES} The wait`).reply, `${RETRIES} ${WAIT}`);
      const { run_id } = await api.expect(202, 'POST', '/v1/ask', { question: QUESTION, background: true });
      await eventually(async () => expect((await api.get(`/v1/runs/${run_id}`)).answer).toBe(RETRIES));
      await deployment.stop('router-agent', 'SIGKILL');
      await deployment.resume('router-agent');

      expect((await api.ended(run_id)).answer).toBe(`${RETRIES} The wait doubles after each attempt [2].`);
      const events = await Array.fromAsync(
        serverSentEvents(await api.fetch('GET', `/v1/runs/${run_id}/events`)),
      );
      expect(events.filter(({ data }) => data.node === 'retrieve')).toHaveLength(1);
    });

    if (deployment.mode === 'over NATS') {
      test('with no evaluator, the answer is quotes only and has no grade', async () => {
        inTurn('Failed charges are retried seven times [1].');
        await deployment.stop('evaluator');
        expect(await api.ask(QUESTION)).toMatchObject({
          answer: QUOTE,
          grade: null,
          degraded: [{ component: 'evaluator' }],
        });
        expect((await api.expect(503, 'POST', '/v1/grade', { answer: 'a', sources: [] })).code).toBe(
          'unavailable',
        );
      });
    }

    test('a model that times out is named in degraded, and the answer is a quote', async () => {
      await start(1.5);
      const quoted = { status: 'answered', answer: QUOTE, degraded: [{ component: 'chat_model' }] };
      inTurn({ hang: true });
      expect(await api.ask(QUESTION)).toMatchObject(quoted);

      // It is not waited for twice, even if it is as the grader's judge that it hangs.
      script = ({ schemaName }) => (schemaName === 'judge' ? { hang: true } : '課金は5回再試行されます[1]。');
      expect(await api.ask(QUESTION)).toMatchObject({ ...quoted, usage: { model_calls: 2 } });
    }, 120_000);
  });
}
