import { afterAll, afterEach, beforeAll, describe, expect, it } from '@jest/globals';
import { ChatSettings, type CheckReply, defaultTuning } from '@shirabe/contracts';
import { createChatModel, estimateChatTokens } from '@shirabe/models';
import { type ChatServer, type Scripted, startChatServer } from '@shirabe/testing';
import { createGrader, type Grader } from './grader.ts';

const { signal } = new AbortController();
const RETRY = 'A failed charge is retried 5 times.';
const text = `${RETRY} The customer is notified by email. Refunds are not available.`;
const UNSURE = 'A failed charge is resubmitted 5 times.';
const JAPANESE = '失敗した請求は5回再試行されます。';

function check(grader: Grader, claims: string[], question?: string): Promise<CheckReply> {
  const request = {
    claims: claims.map((claim) => ({ text: claim, cites: [0] })),
    sources: [{ text }],
    question,
  };
  return grader.check({ ...request, tuning: defaultTuning }, signal);
}

describe('with no chat model', () => {
  const grader = createGrader(undefined);
  afterAll(() => grader.close());

  it('grades each sentence of an answer against the source that its marker names', async () => {
    const answer =
      'Here is the answer:\nLogs are kept for 30 days [2]. Logs are kept for 30 days [1]. It is so [3].';
    const grade = await grader.grade(
      { answer, sources: [text, 'Logs are kept for 30 days.'] },
      defaultTuning,
      signal,
    );
    expect(grade).toMatchObject({ supported: false, relevant: true, score: 0, degraded: [] });
    expect(grade.sentences.map(({ supported }) => supported)).toEqual([true, true, false, false]);
    expect(grade.sentences[3]).toMatchObject({ text: 'It is so [3].', objection: 'There is no source [3].' });
  });

  it('does not take courtesy for an answer', async () => {
    const request = { answer: 'Sure!', sources: [text], question: 'How often is a charge retried?' };
    expect(await grader.grade(request, defaultTuning, signal)).toMatchObject({ relevant: false });
  });

  it('holds back what it is unsure of, and says when the language is the obstacle', async () => {
    const { verdicts } = await check(grader, [UNSURE, JAPANESE]);
    expect(verdicts).toMatchObject([{ supported: false }, { supported: false, support: [] }]);
    expect(verdicts[1]?.objection).toContain('in Japanese and its source in English');
  });

  it('stops when the caller has given up', async () => {
    const request = { answer: RETRY, sources: [text] };
    await expect(grader.grade(request, defaultTuning, AbortSignal.abort(new Error('gone')))).rejects.toThrow(
      'gone',
    );
  });
});

describe('with a judge', () => {
  let server: ChatServer;
  let grader: Grader;
  let reply: Scripted;

  function rule(sentences: number[], { supported = true, relevant = true } = {}): void {
    const verdicts = [1, 2, 3, 4, 5, 6, 7, 8].map((claim) => ({ claim, sentences, supported }));
    reply = JSON.stringify({ verdicts, relevant });
  }

  beforeAll(async () => {
    server = await startChatServer(() => reply);
    const settings = ChatSettings.parse({ model: 'scripted', base_url: server.url, max_input_tokens: 900 });
    grader = createGrader(createChatModel(settings));
  });
  afterEach(() => {
    server.requests.length = 0;
  });
  afterAll(() => Promise.all([grader.close(), server.close()]));

  it('spends no call on a good answer', async () => {
    const result = await check(
      grader,
      ['Failed charges are retried five times.'],
      'How often is a charge retried?',
    );
    expect(result).toMatchObject({
      verdicts: [{ supported: true }],
      relevant: true,
      usage: { model_calls: 0 },
    });
  });

  it('settles all unsure claims in one call, and cites the sentence pointed at', async () => {
    rule([1]);
    const { verdicts, usage } = await check(grader, [UNSURE, JAPANESE]);
    const backed = { supported: true, support: [{ source: 0, start: 0, end: RETRY.length }] };
    expect(verdicts).toMatchObject([backed, backed]);
    expect(usage.model_calls).toBe(1);
    expect(server.requests[0]?.schemaName).toBe('judge');
  });

  it.each([
    'A failed charge is retried 6 times.',
    'A failed charge is retried 5 times by Stripe.',
    'Refunds are available.',
    'A failed charge is retried 5 times and the customer gets a voucher.',
    'Our office dog enjoys a failed biscuit.',
    '失敗した請求は6回再試行されます。',
    '失敗した請求はStripeが再試行します。',
    '失敗した請求は5回再試行されません。',
  ])('is not overruled by one that always says yes: %s', async (claim) => {
    rule([1]);
    expect((await check(grader, [UNSURE, claim])).verdicts).toMatchObject([
      { supported: true },
      { supported: false },
    ]);
  });

  it.each([
    ['says no', [1], false],
    ['points at nothing', [], true],
    ['points at a sentence that does not exist', [99], true],
    ['points at a sentence about something else', [2], true],
  ])('keeps a claim back when it %s', async (_case, sentences, supported) => {
    rule(sentences, { supported });
    expect((await check(grader, [JAPANESE])).verdicts).toMatchObject([{ supported: false, support: [] }]);
  });

  it.each([true, false])('asks it about relevance across languages: %s', async (relevant) => {
    rule([], { relevant });
    const result = await check(grader, [RETRY], '請求は何回再試行されますか？');
    expect(result).toMatchObject({ verdicts: [{ supported: true }], relevant });
  });

  it.each<Scripted>([{ status: 400 }, 'not JSON'])(
    'carries on and says so when it fails: %j',
    async (failure) => {
      reply = failure;
      expect(await check(grader, [RETRY, UNSURE])).toMatchObject({
        verdicts: [{ supported: true }, { supported: false }],
        degraded: [{ component: 'chat_model', code: 'model_failed' }],
      });
    },
  );

  it('keeps to the token budget, and holds back the claims that did not fit', async () => {
    rule([1]);
    const { verdicts } = await check(grader, Array<string>(200).fill(UNSURE));
    expect(estimateChatTokens(server.requests[0]?.prompt ?? '')).toBeLessThanOrEqual(900);
    expect([verdicts.at(0)?.supported, verdicts.at(-1)?.supported]).toEqual([true, false]);
  });
});
