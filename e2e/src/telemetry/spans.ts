import { randomBytes } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { documentPath } from '../harness/api.ts';
import { paused } from '../harness/scripted-model.ts';
import { QUESTION, RETRIES } from '../suite/corpus.ts';
import type { Scene } from './scene.ts';

const ERROR = 2;

/** "service: name" of a span and of all above it, from the top. */
function pathTo(span, spans): string[] {
  const parent = spans.find(({ spanId }) => spanId === span.parentSpanId);
  return [...(parent ? pathTo(parent, spans) : []), `${span.service}: ${span.name}`];
}

export function spans({ api, otlp, model, traceOf }: Scene) {
  test('a question is one trace, from the gateway down to the judge in the evaluator', async () => {
    const trace = await traceOf(await api.ask(QUESTION));
    const run = [
      'shirabe-gateway: POST /v1/ask',
      'shirabe-gateway: router/startRun',
      'shirabe-router-agent: invoke_agent answer',
    ];
    expect(trace.map((span) => pathTo(span, trace))).toEqual(
      expect.arrayContaining([
        ...['contextualize', 'assess', 'grade'].map((step) => [...run, `shirabe-router-agent: step ${step}`]),
        [
          ...run,
          'shirabe-router-agent: step route',
          'shirabe-router-agent: rag.research/probe',
          'shirabe-research-rag: rag.research/probe',
        ],
        [
          ...run,
          'shirabe-router-agent: step retrieve',
          'shirabe-router-agent: rag.development/search',
          'shirabe-dev-rag: rag.development/search',
          'shirabe-dev-rag: retrieval development',
          expect.stringMatching(/^shirabe-dev-rag: embeddings \S+$/),
        ],
        [...run, 'shirabe-router-agent: step generate', 'shirabe-router-agent: chat scripted'],
        [
          ...run,
          'shirabe-router-agent: step generate',
          'shirabe-router-agent: evaluator/check',
          'shirabe-evaluator: evaluator/check',
          'shirabe-evaluator: check',
          'shirabe-evaluator: chat scripted',
        ],
      ]),
    );
  });

  test("the spans give the run's tokens and grade under the GenAI names", async () => {
    const run = await api.ask(QUESTION);
    const trace = await traceOf(run);
    const chats = trace.filter(({ attributes }) => attributes['gen_ai.operation.name'] === 'chat');
    expect(chats.map(({ attributes }) => attributes['gen_ai.prompt.name']).sort()).toEqual([
      'judge',
      'writer',
    ]);
    const total = (name: string) =>
      chats.reduce((sum, { attributes }) => sum + attributes[`gen_ai.usage.${name}`], 0);
    expect(run.usage).toEqual({
      model_calls: 2,
      input_tokens: total('input_tokens'),
      output_tokens: total('output_tokens'),
    });
    expect(trace.find(({ name }) => name === 'invoke_agent answer')).toMatchObject({
      attributes: {
        'gen_ai.conversation.id': run.thread_id,
        'shirabe.run.id': run.run_id,
        'shirabe.run.status': 'answered',
      },
      events: [{ name: 'gen_ai.evaluation.result', 'gen_ai.evaluation.score.value': run.grade.score }],
    });
  });

  test("a streamed question continues its caller's trace, with the caller's trace state", async () => {
    const [trace_id, caller] = [16, 8].map((bytes) => randomBytes(bytes).toString('hex'));
    const headers = { traceparent: `00-${trace_id}-${caller}-01`, tracestate: 'vendor=1' };
    const response = await api.fetch('POST', '/v1/ask', { question: QUESTION, stream: true }, { headers });
    expect(await response.text()).toContain(`"trace_id":"${trace_id}"`);
    const trace = await traceOf({ trace_id }, caller);
    expect(new Set(trace.map(({ traceState }) => traceState))).toEqual(new Set(['vendor=1']));
  });

  test('a cancelled run ends its span, which is no error', async () => {
    model.replies = [paused(`${RETRIES} The wait`).reply];
    const run = await api.expect(202, 'POST', '/v1/ask', { question: QUESTION, background: true });
    await eventually(async () => expect((await api.get(`/v1/runs/${run.run_id}`)).answer).toBe(RETRIES));
    await api.expect(200, 'POST', `/v1/runs/${run.run_id}/cancel`);
    const trace = await traceOf(run);
    expect(trace.find(({ name }) => name === 'invoke_agent answer').attributes['shirabe.run.status']).toBe(
      'cancelled',
    );
    expect(trace.filter(({ status }) => status.code === ERROR)).toEqual([]);
  });

  test('no span holds the words of a question, a rewrite, a document, an answer, a URL or an error', async () => {
    model.replies = [{ status: 400, body: { error: { message: `Refused "${QUESTION}"` } } }];
    const refused = await api.ask(QUESTION);
    expect(refused.degraded[0].detail).toContain(QUESTION);
    const rewritten = await api.ask('What does the aerogle barier stop?');
    expect(rewritten.queries).toHaveLength(2);
    await api.expect(404, 'GET', documentPath('development', 'xylophone.md'));
    await api.expect(404, 'GET', '/v1/xylophone?q=xylophone');

    expect((await traceOf(refused)).find(({ name }) => name === 'chat scripted')).toMatchObject({
      status: { code: ERROR },
      attributes: { 'error.type': 'model_failed' },
    });
    await traceOf(rewritten);
    await eventually(() => {
      expect(otlp.spans).toContainEqual(expect.objectContaining({ name: 'GET' }));
      expect(otlp.spans.filter(({ name }) => name === 'rag.development/getDocument')).toHaveLength(2);
    });
    const sent = otlp.requests.map(({ body }) => body).join('');
    expect(sent.match(/charge|retried|delay|aerog|barr?ier|thermal|billing|runbook|xylophone/gi)).toBeNull();
  });

  test('an ingestion job is a span', async () => {
    const { id } = await api.add('research', [{ id: 'anodes', text: 'Silicon anodes swell.' }]);
    await eventually(() =>
      expect(otlp.spans.find(({ attributes }) => attributes['shirabe.job.id'] === id)).toMatchObject({
        name: 'job ingest',
        service: 'shirabe-research-rag',
      }),
    );
  });

  test('probes and polling leave no spans, and nothing but traces is exported', async () => {
    for (const path of ['/healthz', '/readyz', '/metrics'])
      expect((await api.fetch('GET', path)).status).toBe(200);
    await traceOf(await api.ask(QUESTION));
    const names = otlp.spans.map(({ name }) => name);
    expect(
      names.filter((name) => /healthz|readyz|metrics|deletions|awaitRun|runEvents|\/jobs/.test(name)),
    ).toEqual([]);
    const roots = otlp.spans.filter(({ parentSpanId }) => !parentSpanId);
    expect(roots.filter(({ name }) => !/^(GET|POST|job ingest)/.test(name))).toEqual([]);
    expect(new Set(otlp.requests.map(({ path }) => path))).toEqual(new Set(['/v1/traces']));
  });
}
