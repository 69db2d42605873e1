import { describe, expect, test } from '@jest/globals';
import { documentPath, serverSentEvents, type Api } from '../harness/api.ts';

export function answers(api: Api) {
  describe('with no chat model, a question', () => {
    test('is routed, answered with a quote, cited and checked', async () => {
      const run = await api.ask('How many times is a failed charge retried?');
      expect(run).toMatchObject({
        status: 'answered',
        agent: 'answer',
        answer: 'A failed charge is retried 5 times [1].',
        citations: [
          {
            n: 1,
            kind: 'document',
            collection: 'development',
            document_id: 'runbooks/billing.md',
            version: 1,
            title: 'Billing runbook',
            modified_at: '2026-03-01T00:00:00.000Z',
            quote: 'A failed charge is retried 5 times.',
            location: { heading: 'Billing runbook > Retries', page: null },
          },
        ],
        route: { collections: ['development'] },
        queries: ['How many times is a failed charge retried?'],
        grade: { supported: true, relevant: true, sentences: [{ supported: true }] },
        usage: { model_calls: 0 },
        degraded: [],
        pending: null,
        error: null,
      });
      await api.expectRealCitations(run);
      expect(await api.get(`/v1/runs/${run.run_id}`)).toEqual(run);
    });

    test("doesn't take a paper's own reference mark for a citation", async () => {
      const run = await api.ask('Which additive gave the best capacity retention?');
      expect(run.route.collections).toEqual(['research']);
      expect(run.answer).toContain('Vinylene carbonate');
      expect(run.citations[0].quote).toContain('[12]');
      await api.expectRealCitations(run);
    });

    test('is answered in Japanese, with the limit of the embedding model named', async () => {
      const run = await api.ask('バックアップの保存期間は何日ですか？');
      expect(run.answer).toContain('バックアップの保存期間は30日間である[1]。');
      expect(run.degraded).toMatchObject([{ component: 'embedding_model', code: 'unsupported_language' }]);
      await api.expectRealCitations(run);
    });

    test.each([
      'Which barrier stopped thermal runaway, and how do I roll back a deployment?',
      'Which barrier stopped thermal runaway? How do I roll back a deployment?',
      'Tell me about the thermal runaway barrier and the deployment rollback',
    ])('gets both collections when it spans them: %s', async (question) => {
      const run = await api.ask(question);
      expect(run.route.collections.toSorted()).toEqual(['development', 'research']);
      expect(run.answer).toContain('aerogel');
      expect(run.answer).toContain('deployctl rollback');
      await api.expectRealCitations(run);
    });

    test('is answered from a FAQ whose answer shares no word with it', async () => {
      await api.add('development', [
        { id: 'faq', title: 'Office', text: '**Where can I park?**\nLevel B2 has 14 spaces.' },
      ]);
      expect((await api.ask('Where can I park?')).answer).toBe('Level B2 has 14 spaces [1].');
    });

    test('says which part has no answer', async () => {
      const run = await api.ask(
        'How many times is a failed charge retried, and what is our parental leave policy?',
      );
      expect(run.answer).toBe('A failed charge is retried 5 times [1].');
      expect(run.degraded).toMatchObject([
        { code: 'partly_answered', detail: expect.stringContaining('parental leave') },
      ]);
    });

    test('is rescued by a rewrite when misspelt', async () => {
      const run = await api.ask('Which barier stoped thermel runaway?');
      expect(run.queries).toEqual([
        'Which barier stoped thermel runaway?',
        'Which barrier stopped thermal runaway?',
      ]);
      expect(run.answer).toContain('aerogel');
    });

    test.each([
      ['What is our parental leave policy?', "The documents don't say."],
      ['What is the refund policy for a cancelled subscription?', "The documents don't say."],
      ['Why does the payment provider give ERR_CONN_99?', "The documents don't say."],
    ])('gets an abstention when no document answers: %s', async (question, answer) => {
      expect(await api.ask(question)).toMatchObject({
        status: 'abstained',
        answer,
        citations: [],
        grade: null,
      });
    });

    test('gets an abstention in Japanese', async () => {
      const run = await api.ask('育児休暇の申請方法を教えてください。');
      expect(run).toMatchObject({ status: 'abstained', citations: [] });
      expect(run.answer).toMatch(/^文書には記載が見つかりませんでした。/);
    });

    test('is told that the language is the obstacle, judged by the documents in its scope alone', async () => {
      await api.add('development', [
        { id: 'ja', text: '経費の精算は毎月二十日に締め切る。', metadata: { office: 'tokyo' } },
      ]);
      const question = 'When are expense claims due?';
      const degraded = [{ component: 'embedding_model', code: 'unsupported_language' }];
      expect(await api.ask(question, { filter: { metadata: { office: 'tokyo' } } })).toMatchObject({
        status: 'abstained',
        answer: expect.stringMatching(/^The documents in development are in Japanese/),
        degraded,
      });
      expect(await api.ask('熱暴走を止めた材料は何ですか？', { collections: ['research'] })).toMatchObject({
        answer: expect.stringMatching(/^research の文書は英語で書かれて/),
        degraded,
      });
      expect(await api.ask(question, { filter: { metadata: { team: 'platform' } } })).toMatchObject({
        answer: "The documents don't say.",
        degraded: [],
      });
    });

    test('stays within the collections and the filter that it names', async () => {
      const question = 'How many times is a failed charge retried?';
      expect(await api.ask(question, { collections: ['research'] })).toMatchObject({
        status: 'abstained',
        route: { collections: ['research'] },
      });
      expect((await api.ask(question, { filter: { metadata: { team: 'platform' } } })).status).toBe(
        'abstained',
      );
    });

    test('is greeted back without a search', async () => {
      expect(await api.ask('Hello!')).toMatchObject({
        status: 'direct',
        citations: [],
        queries: [],
        route: { collections: [] },
      });
    });

    test('follows on from its thread, or from the history that it brings', async () => {
      const question = 'What does ERR_CONN_43 mean?';
      const { thread_id } = await api.ask(question);
      for (const earlier of [{ thread_id }, { history: [{ role: 'user', content: question }] }]) {
        expect((await api.ask('When was it fixed?', earlier)).answer).toContain('It was fixed in v1.2.4');
      }
      const history = [{ role: 'user', content: 'How many times is a failed charge retried?' }];
      expect((await api.ask('And for interns?', { history })).status).toBe('abstained');
      expect((await api.ask('What did I just ask?', { thread_id })).answer).toBe(
        'You asked: When was it fixed?',
      );
      expect((await api.ask('What about our parental leave policy?', { thread_id })).status).toBe(
        'abstained',
      );
    });

    test('streams numbered steps, text that adds up to the answer, and the run; a client can rejoin', async () => {
      const response = await api.fetch('POST', '/v1/ask', {
        question: 'How do I roll back a deployment?',
        stream: true,
      });
      expect(response.headers.get('content-type')).toMatch(/^text\/event-stream/);
      const events = await Array.fromAsync(serverSentEvents(response));
      const of = (kind) => events.filter(({ event }) => event === kind).map(({ data }) => data);
      const run = events.at(-1).data;

      expect(events.map(({ id }) => id)).toEqual(events.map((_, at) => at + 1));
      expect(of('step').map(({ node }) => node)).toEqual([
        'contextualize',
        'route',
        'retrieve',
        'assess',
        'generate',
        'grade',
      ]);
      expect(
        of('text')
          .map(({ text }) => text)
          .join(''),
      ).toBe(run.answer);
      expect(run.status).toBe('answered');

      const rejoined = await api.fetch('GET', `/v1/runs/${run.run_id}/events`, undefined, {
        headers: { 'last-event-id': '3' },
      });
      expect(await Array.fromAsync(serverSentEvents(rejoined))).toEqual(events.slice(3));
    });

    test("runs in the background, in the caller's trace, and is listed", async () => {
      const traceId = '4bf92f3577b34da6a3ce929d0e0e4736';
      const headers = { traceparent: `00-${traceId}-00f067aa0ba902b7-01` };
      const response = await api.fetch(
        'POST',
        '/v1/ask',
        { question: 'What does ERR_CONN_42 mean?', background: true },
        { headers },
      );
      expect(response.status).toBe(202);
      const run = await api.ended((await response.json()).run_id);
      expect(run).toMatchObject({ status: 'answered', trace_id: traceId });
      expect((await api.get('/v1/runs?limit=1')).items).toEqual([run]);
    });

    test('is answered among many at once', async () => {
      const runs = await Promise.all(
        Array.from({ length: 16 }, () => api.ask('How many times is a failed charge retried?')),
      );
      expect(new Set(runs.map(({ answer }) => answer))).toEqual(
        new Set(['A failed charge is retried 5 times [1].']),
      );
    });

    test('loses what it quoted once the document is deleted, and other runs keep theirs', async () => {
      await api.add('development', [{ id: 'vault', text: 'The vault passphrase is marzipan-otter.' }]);
      const run = await api.ask('What is the vault passphrase?');
      const other = await api.ask('How many times is a failed charge retried?');
      expect(run.answer).toContain('marzipan');

      await api.expect(204, 'DELETE', documentPath('development', 'vault'));
      for (const path of [`/v1/runs/${run.run_id}`, `/v1/runs/${run.run_id}/events`, '/v1/runs']) {
        expect(await (await api.fetch('GET', path)).text()).not.toContain('marzipan');
      }
      expect((await api.get(`/v1/runs/${run.run_id}`)).degraded).toMatchObject([{ code: 'withdrawn' }]);
      expect((await api.ask('Say that again', { thread_id: run.thread_id })).answer).not.toContain(
        'marzipan',
      );
      expect(await api.get(`/v1/runs/${other.run_id}`)).toEqual(other);
    });
  });

  describe('search', () => {
    test.each([
      ['an identifier, not its neighbour', 'ERR_CONN_43', 'runbooks/queue.md'],
      ['a version, not its neighbour', 'v1.2.3', 'runbooks/billing.md'],
      ['full-width letters', 'ＥＲＲ＿ＣＯＮＮ＿４２', 'runbooks/billing.md'],
      ['another form of a word', 'retrying charges', 'runbooks/billing.md'],
      ['half-width Japanese', 'ﾊﾞｯｸｱｯﾌﾟ 復元', '手順書/バックアップ.md'],
      ['the meaning, with no word in common', 'doctors driving cars', 'vehicles'],
      ["text that looks like the index's syntax", 'aerogel" OR NEAR(foo.bar-* ^', 'barriers'],
    ])('finds %s', async (_, query, id) => {
      expect((await api.found(query))[0]).toBe(id);
    });

    test.each([
      [{ metadata: { team: 'platform' } }, 'runbooks/queue.md'],
      [{ metadata: { tags: ['oncall', 'other'] } }, 'runbooks/billing.md'],
      [{ modified_before: '2025-06-01' }, 'runbooks/queue.md'],
      [{ modified_after: '2026-01-01', metadata: { team: ['billing', 'platform'] } }, 'runbooks/billing.md'],
    ])('keeps to the filter %j', async (filter, id) => {
      expect(new Set(await api.found('connection', { filter }))).toEqual(new Set([id]));
    });

    test('gives k hits, best first', async () => {
      const scores = (await api.search('cells', { k: 3 })).hits.map(({ score }) => score);
      expect(scores).toHaveLength(3);
      expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    });
  });

  test('grading passes a faithful answer and fails a changed number', async () => {
    const grade = (answer) =>
      api.expect(200, 'POST', '/v1/grade', { answer, sources: ['A failed charge is retried 5 times.'] });
    expect(await grade('Failed charges are retried five times.')).toMatchObject({
      supported: true,
      relevant: true,
    });
    expect(await grade('A failed charge is retried 7 times.')).toMatchObject({
      supported: false,
      sentences: [{ supported: false }],
    });
  });
}
