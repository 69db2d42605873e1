import { beforeAll, expect, test } from '@jest/globals';
import type { Api } from '../harness/api.ts';
import type { Deployment } from '../harness/deployment.ts';
import { explain } from './explain-ingestion.ts';

const GATE = 'When does the harbour gate open?';
const OVEN = 'How many degrees is the bread oven heated to?';
const HUES = ['red', 'green', 'blue', 'white', 'black', 'grey', 'pink'];

const documents = [
  { id: 'gate.md', text: 'The harbour gate opens at six.', metadata: { year: 2026 } },
  { id: 'gate-copy.md', text: 'The harbour gate opens at six.' },
  { id: 'tide.md', text: 'Tide tables are printed monthly.' },
  ...HUES.map((hue, at) => ({ id: `ferry-${hue}.md`, text: `The ${hue} ferry leaves from pier ${at + 1}.` })),
  ...HUES.map((hue, at) => ({ id: `crane-${hue}.md`, text: `The ${hue} crane lifts ${at + 11} tonnes.` })),
];

export function explainingAnswers(deployment: Deployment) {
  const { api } = deployment;
  const here = { collections: ['harbour'] };
  const verdict = async (question: string, document: string, more = {}) => {
    const { verdict, cause } = await explain(api, question, document, { ...here, ...more });
    return `${verdict} ${cause}`;
  };
  beforeAll(async () => {
    await api.collection('harbour');
    await api.add('harbour', documents);
    await api.collection('kitchen');
    await api.add('kitchen', [
      { id: 'oven.md', text: 'The bread oven is heated to 240 degrees.' },
      { id: 'trays.md', text: 'Stack the bread trays by the door.' },
      { id: 'aprons.md', text: 'Aprons hang beside the oven.' },
      { id: 'parking.md', text: 'Visitors park behind the church.' },
    ]);
  });

  test('it gives the answer that ask gives, and leaves no run behind', async () => {
    const question = 'How many tonnes does the red crane lift?';
    const { answer, citations, route } = await api.ask(question);
    const runs = await api.get('/v1/runs');
    expect(await explain(api, question, 'crane-red')).toMatchObject({
      verdict: 'cited',
      searches: [{ query: question, keywords: 1, vectors: 1, fused: 1 }],
      trial: { status: 'answered', answer, citations, route },
    });
    expect(await api.get('/v1/runs')).toEqual(runs);
  });

  test('routing is named when the collection was not chosen, not offered, or nothing was searched', async () => {
    expect(await verdict(OVEN, 'tide.md', { collections: undefined })).toBe('routing not_chosen');
    expect(await verdict(GATE, 'gate.md', { collections: ['kitchen'] })).toBe('routing not_offered');
    expect(await verdict('Hello!', 'gate.md')).toBe('routing small_talk');
  });

  test('retrieval is named when it was outranked, filtered out, or dropped as a copy', async () => {
    expect(await verdict('Which pier does the ferry leave from?', 'tide.md')).toBe('retrieval outranked');
    expect(await verdict(GATE, 'gate.md', { filter: { metadata: { year: 1999 } } })).toBe(
      'retrieval filtered',
    );
    const twins = [await verdict(GATE, 'gate.md'), await verdict(GATE, 'gate-copy.md')];
    expect(twins.sort()).toEqual(['cited cited', 'retrieval near_duplicate']);
  });

  test('retrieval is named when it was not even a candidate', async () => {
    await api.collection('lockers');
    const lockers = Array.from({ length: 24 }, (_, at) => ({
      id: `locker-${at}`,
      text: `Locker ${at} is free.`,
    }));
    await api.add('lockers', [...lockers, { id: 'soup.md', text: 'Simmer lentils with cumin.' }]);
    expect(await explain(api, 'Is locker 7 free?', 'soup.md', { collections: ['lockers'] })).toMatchObject({
      cause: 'not_retrieved',
      searches: [{ keywords: null, vectors: null, fused: null, evidence: null }],
    });
  });

  test('the evidence is named when it was found, but was too weak alone or beside others', async () => {
    expect(await verdict('Who audits tide insurance premiums abroad?', 'tide.md')).toBe(
      'evidence below_threshold',
    );
    expect(await verdict(OVEN, 'parking.md', { collections: ['kitchen'] })).toBe('evidence outweighed');
  });

  test('the language is named when the model does not read both', async () => {
    expect(await verdict('港の門は何時に開きますか？', 'gate.md')).toBe('retrieval other_language');
  });

  test.each(['Oven.MD', 'D:\\shared\\oven.md'])('a document may be named as %s', async (name) => {
    expect(await verdict(OVEN, name, { collections: ['kitchen'] })).toBe('cited cited');
  });

  test('among passages that all answer, each is cited, passed over, or left without a place', async () => {
    const question = 'Which pier does the ferry leave from, and how many tonnes does the crane lift?';
    const verdicts = await Promise.all(HUES.map((hue) => verdict(question, `ferry-${hue}`)));
    expect(verdicts).toEqual(expect.arrayContaining(['cited cited', 'token_budget passage_limit']));
    const others = await Promise.all(
      HUES.map((hue) => verdict('Which pier does the red ferry leave from?', `ferry-${hue}`)),
    );
    expect(others).toContain('answer not_quoted');
  });

  test('the command prints the step, the remedy and the ranks', async () => {
    const { code, stdout } = await deployment.command(
      'explain',
      OVEN,
      '--expect',
      'parking',
      '--groups',
      'sales',
    );
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /^Lost at: evidence\.\n.*\nRemedy: [^]*Its ranks +keywords none, vectors \d+, fused \d+/,
    );
  });
}

export function explainingModels(api: Api) {
  test('more at once than the router may run are refused, and their places are freed', async () => {
    const send = async () =>
      (await api.fetch('POST', '/v1/explain', { question: GATE, expect: 'gate.md' })).status;
    expect(new Set(await Promise.all(Array.from({ length: 20 }, send)))).toEqual(new Set([200, 503]));
    expect(await send()).toBe(200);
  });

  test('the token budget is named for a passage that did not fit the prompt', async () => {
    const text = (n: number) =>
      `The cooling tower is inspected. ${`Inspection ${n} covers fan ${n}, belt ${n} and basin ${n} in building ${n}. `.repeat(6)}`;
    await api.collection('towers');
    await api.add(
      'towers',
      [1, 2, 3, 4, 5].map((n) => ({ id: `tower-${n}`, text: text(n) })),
    );
    const question = 'Is the cooling tower inspected?';
    const all = await Promise.all(
      [1, 2, 3, 4, 5].map((n) => explain(api, question, `tower-${n}`, { collections: ['towers'] })),
    );
    expect(new Set(all.map(({ cause }) => cause))).toEqual(new Set(['cited', 'not_written', 'prompt_full']));
    expect(all.find(({ cause }) => cause === 'prompt_full')).toMatchObject({
      verdict: 'token_budget',
      remedy: expect.stringContaining('max_input_tokens'),
      usage: { model_calls: 1 },
    });
  });

  test('reranking is named when the reranker moved it out of those that go on', async () => {
    await api.collection('lamps');
    const others = HUES.map((hue) => ({ id: `lamp-${hue}`, text: `The signal lamp turns ${hue} at night.` }));
    await api.add('lamps', [{ id: 'lamp-amber', text: 'The signal lamp turns amber.' }, ...others]);
    const found = await explain(api, 'What does the signal lamp turn?', 'lamp-amber', {
      collections: ['lamps'],
    });
    expect(found).toMatchObject({ verdict: 'reranking', cause: 'demoted' });
    expect(found.searches[0].reranked).toBe(8);
  });
}
