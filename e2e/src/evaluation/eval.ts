import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { beforeAll, expect, test } from '@jest/globals';
import { scratchFolder } from '@shirabe/testing';
import { ADMIN_KEY } from '../harness/api.ts';
import type { Deployment } from '../harness/deployment.ts';
import { shirabe } from '../harness/process.ts';
import { serve } from '../telemetry/collectors.ts';
import { langSmithExperiments } from './langsmith.ts';

const examples = fileURLToPath(new URL('../../../examples', import.meta.url));
const RETRIES = 'How many times is a failed charge retried?';

export function evaluating(deployment: Deployment) {
  const { api } = deployment;
  const scratch = scratchFolder();
  const at = (name: string) => join(scratch, name);
  const written = (name: string, text: string) => (writeFileSync(at(name), text), at(name));
  const smith = langSmithExperiments();
  async function evaluate(args: string[], env = {}) {
    const { code, stdout, stderr } = await shirabe(['eval', ...args, '--json'], {
      ...deployment.env,
      ...smith.env(),
      ...env,
    });
    return { code, stderr, ...JSON.parse(stdout) };
  }

  /** The gateway behind a proxy that refuses a request when told to. */
  let refuse: (path: string, body: string) => [status: number, code: string] | undefined;
  const proxy = serve(async (request, response) => {
    const body = (await buffer(request)).toString();
    const [status, code] = refuse(request.url, body) ?? [];
    const reply = status
      ? Response.json({ type: code, title: code, status, code, detail: `It is ${code}.` }, { status })
      : await api.fetch(request.method, request.url, body ? JSON.parse(body) : undefined);
    response.writeHead(reply.status).end(await reply.text());
  });

  beforeAll(async () => {
    for (const name of ['research', 'development'])
      await deployment.command('add', name, join(examples, 'demo', name));
  });

  test('the example set is scored and saved, with no thread left and nothing sent to LangSmith', async () => {
    const own = await api.ask(RETRIES);
    const files = ['--out', at('first.json'), '--html', at('first.html'), '--write-cases', at('label.jsonl')];
    const report = await evaluate([join(examples, 'questions'), ...files, '--min', 'recall_at_10=0.9']);
    expect(report).toMatchObject({
      code: 0,
      missing: [],
      notes: [],
      checks: [{ passed: true }],
      metrics: {
        ndcg_at_10: { n: 13 },
        abstained: { n: 3 },
        grader_balanced_accuracy: { n: 6 },
        ask_ms_p50: { n: 16 },
      },
    });
    const row = (id: string) => report.rows.find((one) => one.id === id);
    expect(row('retries')).toMatchObject({
      expected: { documents: ['development/runbooks/billing.md'] },
      scores: { ndcg_at_10: 1, routed_first: 1, cites_expected: 1, holds_answer_short: 1, model_calls: 0 },
    });
    expect(row('parental-leave').scores.abstained).toBe(1);
    expect(row('changed-number').scores).toMatchObject({ unsupported_refused: 1, grader_error_rate: 0 });

    expect(readFileSync(at('first.html'), 'utf8')).toContain('16 questions and 6 grader cases scored');
    expect(JSON.parse(readFileSync(at('label.jsonl'), 'utf8').split('\n')[0])).toMatchObject({
      question: RETRIES,
      sources: ['A failed charge is retried 5 times.'],
      supported: null,
    });
    expect((await api.get('/v1/runs')).items.map(({ run_id }) => run_id)).toEqual([own.run_id]);
    expect(smith.held.datasets).toEqual([]);
  });

  test('wrong results score 0, are the worst cases, and fail a threshold with code 2', async () => {
    const rows = [
      'question;documents;answer;answerable',
      `${RETRIES};thermal-runaway;9 times;`,
      'How long are raw readings kept?;;;no',
    ];
    const args = ['eval', written('wrong.csv', rows.join('\r\n')), '--min', 'holds_answer=0.5'];
    const { code, stdout } = await deployment.command(...args, '--baseline', at('first.json'));
    expect(code).toBe(2);
    for (const metric of ['routed_first', 'cites_expected', 'holds_answer', 'abstained'])
      expect(stdout).toMatch(new RegExp(`^${metric} +0.000 +0.000 to 0.793 +1 `, 'm'));
    expect(stdout).toMatch(/^holds_answer +1.000 +0.000 +-1.000 /m);
    expect(stdout).toMatch(/Worst cases\n.*line 2: cites no expected document[^]*line 3: answered, though/);
    expect(stdout).toContain('Failed: holds_answer must be at least 0.5, and is 0.000.');
  });

  test('a BEIR folder is loaded, and a document that its corpus lacks is reported with code 3', async () => {
    const lines = (...rows: object[]) => rows.map((row) => JSON.stringify(row)).join('\n');
    mkdirSync(at('beir/qrels'), { recursive: true });
    written(
      'beir/corpus.jsonl',
      lines(
        { _id: 1, title: 'Owls', text: 'Owls hunt at night.' },
        { _id: '2', title: 'Moles dig.', text: '' },
      ),
    );
    written(
      'beir/queries.jsonl',
      lines(
        { _id: 'a', text: 'When do owls hunt?' },
        { _id: 'b', text: 'Do bats see?' },
        { _id: 'c', text: 'Unjudged' },
      ),
    );
    written('beir/qrels/dev.tsv', 'query-id\tcorpus-id\tscore\na\t1\t1\na\t2\t2\nb\t3\t1\n');
    expect(await evaluate([at('beir'), '--load', '--collection', 'birds', '--search-only'])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('Loaded 2 documents'),
      missing: [{ id: 'b', document: '3' }],
      metrics: { ndcg_at_10: { value: expect.closeTo(0.8597, 4), n: 1 } },
    });
  });

  test('a busy gateway is waited for, and a question that fails is reported instead of scored', async () => {
    const busy: [number, string][] = [
      [429, 'rate_limited'],
      [503, 'overloaded'],
    ];
    refuse = (path, body) =>
      path !== '/v1/ask' ? undefined : body.includes('doomed') ? [500, 'internal'] : busy.shift();
    const set = written('busy.csv', `question,answer\n${RETRIES},5 times\nIs this doomed?,yes\n`);
    expect(await evaluate([set], { SHIRABE_URL: proxy(), SHIRABE_KEY: ADMIN_KEY })).toMatchObject({
      code: 3,
      notes: [],
      metrics: { holds_answer: { value: 1, n: 1 } },
      rows: [{ error: null }, { error: 'It is internal.' }],
    });
    expect(busy).toEqual([]);
  });

  test('two experiments in LangSmith share one dataset and its examples', async () => {
    const send = () => evaluate([at('first.json'), '--langsmith', 'team questions']);
    expect([(await send()).code, (await send()).code]).toEqual([0, 0]);
    const { datasets, examples, sessions, runs, feedback } = smith.held;
    expect([datasets, examples, runs].map(({ length }) => length)).toEqual([1, 22, 44]);
    const experiment = { reference_dataset_id: datasets[0].id, end_time: expect.any(String) };
    expect(sessions).toMatchObject([experiment, experiment]);

    const example = examples.find(({ inputs }) => inputs.question === RETRIES);
    expect(example.outputs.answers).toContain('5 times');
    const [, run] = runs.filter(({ reference_example_id }) => reference_example_id === example.id);
    expect(run).toMatchObject({ session_name: sessions[1].name, outputs: { status: 'answered' } });
    expect(feedback).toContainEqual(
      expect.objectContaining({ run_id: run.id, session_id: sessions[1].id, key: 'ndcg_at_10', score: 1 }),
    );
  });

  test('when LangSmith refuses, the command fails and the report is still saved', async () => {
    const { code, error } = await evaluate([at('first.json'), '--langsmith', '--out', at('kept.json')], {
      LANGSMITH_API_KEY: 'wrong',
    });
    expect([code, error.detail]).toEqual([1, expect.stringMatching(/403[^]*LANGSMITH_API_KEY/)]);
    expect(JSON.parse(readFileSync(at('kept.json'), 'utf8')).rows).toHaveLength(22);
  });
}
