import { expect, test } from '@jest/globals';
import { eventually } from '@shirabe/testing';
import { QUESTION, RETRIES } from '../suite/corpus.ts';
import { LANGSMITH_KEY, PROJECT_ID, type LangSmith } from './collectors.ts';
import { DOUBTFUL, type Scene } from './scene.ts';

/** A run's tree by the path of names to each run, once it is whole. LangSmith places a run by its dotted order. */
export function treeOf(smith: LangSmith, { run_id }, ...awaited: string[]) {
  return eventually(() => {
    const runs = smith.tree(run_id);
    const byId = new Map(runs.map((run) => [run.id, run]));
    const paths = runs.map((run) => {
      const own = run.dotted_order.split('.').at(-1);
      const parent = byId.get(run.parent_run_id);
      expect(own).toMatch(new RegExp(`^\\d{8}T\\d{12}Z${run.id}$`));
      expect(run.dotted_order).toBe(run.id === run_id ? own : `${parent.dotted_order}.${own}`);
      expect(run.posts).toBe(1);
      const names = run.dotted_order.split('.').map((part) => byId.get(part.slice(-36)).name);
      return [names.join(' > '), run];
    });
    const tree = Object.fromEntries(paths.filter(([, run]) => run.end_time));
    expect(Object.keys(tree)).toEqual(expect.arrayContaining(['answer', ...awaited]));
    return tree;
  });
}

export const RETRIEVER = 'answer > retrieve > retrieval development';
export const WRITER = 'answer > generate > writer';
export const JUDGE = 'answer > generate > check > judge';

export function runTrees({ api, smith }: Scene) {
  test("a question is one tree under the run's id, with its nodes, documents and model calls", async () => {
    const run = await api.ask(QUESTION, { thread_id: '会話 1, a=b' });
    const steps = ['contextualize', 'route', 'retrieve', 'assess', 'generate', 'grade'];
    const tree = await treeOf(
      smith,
      run,
      RETRIEVER,
      WRITER,
      JUDGE,
      ...steps.map((step) => `answer > ${step}`),
    );

    expect(tree.answer).toMatchObject({
      id: run.run_id,
      key: LANGSMITH_KEY,
      inputs: { question: QUESTION },
      outputs: { answer: run.answer, citations: run.citations },
    });
    const { run_id, thread_id, trace_id } = run;
    for (const one of Object.values(tree))
      expect(one).toMatchObject({
        session_name: 'tests',
        extra: { metadata: { run_id, thread_id, trace_id } },
      });

    expect(tree[RETRIEVER]).toMatchObject({
      run_type: 'retriever',
      extra: { metadata: { service: 'shirabe-dev-rag' } },
    });
    expect(tree[RETRIEVER].outputs.documents[0]).toMatchObject({
      type: 'Document',
      page_content: expect.stringContaining('A failed charge is retried 5 times.'),
      metadata: { document_id: 'runbooks/billing.md' },
    });
    expect(tree[WRITER]).toMatchObject({
      run_type: 'llm',
      outputs: { choices: [{ message: { content: `${RETRIES} ${DOUBTFUL}` } }] },
    });
    expect(tree[JUDGE]).toMatchObject({
      run_type: 'llm',
      extra: { metadata: { service: 'shirabe-evaluator', ls_model_name: 'scripted' } },
    });
    const [written, judged] = [WRITER, JUDGE].map(
      (path) => tree[path].extra.metadata.usage_metadata.total_tokens,
    );
    expect(written + judged).toBe(run.usage.input_tokens + run.usage.output_tokens);
  });

  test('the grade is feedback on the root run', async () => {
    const { run_id, grade } = await api.ask(QUESTION);
    await eventually(() =>
      expect(smith.feedback.filter((one) => one.run_id === run_id)).toMatchObject([
        { key: 'grade', score: grade.score, trace_id: run_id, session_id: PROJECT_ID },
        { key: 'supported', score: true },
        { key: 'relevant', score: true },
      ]),
    );
  });

  test('only questions start trees', async () => {
    await api.search(QUESTION);
    const sources = ['The wait starts at one hour and doubles after each attempt.'];
    await api.expect(200, 'POST', '/v1/grade', { answer: DOUBTFUL, sources });
    await treeOf(smith, await api.ask(QUESTION), RETRIEVER, JUDGE);
    const asked = (await api.get('/v1/runs')).items.map(({ run_id }) => run_id);
    expect(smith.runs().filter(({ trace_id }) => !asked.includes(trace_id))).toEqual([]);
  });
}
