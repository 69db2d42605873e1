import { beforeAll, describe, expect, test } from '@jest/globals';
import { withKey } from './access/callers.ts';
import { documentPath } from './harness/api.ts';
import { deploy } from './harness/deployment.ts';
import { shirabe } from './harness/process.ts';
import { scriptedModel } from './harness/scripted-model.ts';

const deployment = deploy('one process');
const { api } = deployment;

const NOTES = `The pump seal is replaced every 90 days. Coolant flows at 12 litres a minute.
The backup starts at 02:30 every night. Samples are shipped to the laboratory on Tuesday.
The dashboard monitors pressure and vibration.`;
const JAPANESE = `ポンプのシールは９０日ごとに交換する。バックアップは毎日02:30に開始する。
試料の保管期間は5年である。冷却水の流量は毎分12リットルとする。`;

const quiz = (input, caller = api) => caller.expect(200, 'POST', '/v1/agents/quiz/runs', { input });
const submit = (run, answers, caller = api) =>
  caller.expect(201, 'POST', '/v1/quiz-results', { run_id: run.run_id, answers });
const open = (path, accept = 'application/json') => fetch(api.url() + path, { headers: { accept } });

function expectWellFormed(run, count) {
  expect(run).toMatchObject({ status: 'completed', agent: 'quiz' });
  const { questions } = run.output;
  expect(new Set(questions.map(({ question }) => question)).size).toBe(count);
  for (const { choices, answer, answer_index } of questions) {
    expect(new Set(choices).size).toBe(4);
    expect(choices[answer_index]).toBe(answer);
  }
  return questions;
}

beforeAll(() =>
  api.add('development', [
    { id: 'plant/pumps', title: 'Pump maintenance', text: NOTES, groups: ['plant'] },
    { id: 'billing', title: 'Billing', text: 'A failed charge is retried 5 times.' },
  ]),
);

describe('with no chat model', () => {
  test.each([
    ['English', NOTES, 'easy'],
    ['English', NOTES, 'hard'],
    ['Japanese', JAPANESE, 'medium'],
  ])('%s notes give fill-in questions that only the answer completes (%#)', async (_, notes, difficulty) => {
    const run = await quiz({ notes, count: 4, difficulty });
    expect(run.output).toMatchObject({ passed: true, source: 'notes', difficulty });
    for (const { question, choices, answer, citation } of expectWellFormed(run, 4)) {
      expect(choices.filter((choice) => notes.includes(question.replace('_____', choice)))).toEqual([answer]);
      expect(notes.slice(citation.location.start, citation.location.end)).toBe(citation.quote);
      expect(citation.quote).toBe(question.replace('_____', answer));
    }
  });

  test('a harder quiz has nearer wrong numbers', async () => {
    const farthest = async (difficulty) => {
      const { output } = await quiz({
        notes: 'The pump seal is replaced every 90 days.',
        count: 1,
        difficulty,
      });
      return Math.max(...output.questions[0].choices.map((choice) => Math.abs(choice - 90)));
    };
    expect(await farthest('hard')).toBeLessThan(await farthest('medium'));
    expect(await farthest('medium')).toBeLessThan(await farthest('easy'));
  });

  test.each([
    [{ document: { collection: 'development', document_id: 'plant/pumps' } }],
    [{ document: 'development/plant/pumps' }],
    [{ topic: 'pump maintenance' }],
  ])('a quiz on %j cites the document', async (input) => {
    for (const { citation } of expectWellFormed(await quiz({ ...input, count: 3 }), 3)) {
      expect(citation).toMatchObject({ kind: 'document', document_id: 'plant/pumps' });
      expect(NOTES.slice(citation.location.start, citation.location.end)).toBe(citation.quote);
    }
  });

  test.each([
    [{ notes: NOTES, count: 20 }, 'enough for 5 of the 20'],
    [{ notes: 'The seal is replaced every 90 days. '.repeat(50), count: 2 }, 'enough for 1 of the 2'],
    [
      { notes: 'The seal is replaced every 90 days. Pack the red box now.', count: 3 },
      'enough for 1 of the 3',
    ],
    [{ notes: ' ' }, 'enough for 0'],
    [{ topic: 'medieval poetry' }, 'enough for 0'],
    [{ notes: JAPANESE, count: 10 }, '材料が足りません'],
  ])('too little material is refused (%#)', async (input, says) => {
    expect(await quiz(input)).toMatchObject({
      status: 'abstained',
      output: null,
      answer: expect.stringContaining(says),
      degraded: [{ code: 'too_little_material' }],
    });
  });

  test('it needs exactly one kind of material', async () => {
    const refused = await api.expect(400, 'POST', '/v1/agents/quiz/runs', {
      input: { notes: NOTES, topic: 'pumps' },
    });
    expect(refused.detail).toContain('exactly one');
  });

  test('a document that the caller may not read is like one that does not exist', async () => {
    const outsider = await withKey(api, 'reader');
    const [hidden, missing] = await Promise.all(
      ['plant/pumps', 'plant/other'].map((id) => quiz({ document: `development/${id}` }, outsider)),
    );
    expect(hidden.error.code).toBe('not_found');
    expect(hidden.error.detail.replace('pumps', 'other')).toBe(missing.error.detail);
  });
});

describe('a result', () => {
  test('is scored and stored, and its link opens without a key until it is revoked', async () => {
    const run = await quiz({
      notes: `${NOTES} The <script>alert(1)</script> tag is refused 7 times.`,
      count: 6,
    });
    const [first, second, third] = run.output.questions;
    const result = await submit(run, [
      first.answer_index,
      second.answer,
      (third.answer_index + 1) % 4,
      null,
      null,
      null,
    ]);
    expect(result).toMatchObject({ score: 2, total: 6 });
    expect(result.questions.map(({ correct }) => correct)).toEqual([true, true, false, false, false, false]);
    expect((await api.get('/v1/quiz-results')).items[0]).toMatchObject({ id: result.id, score: 2 });

    const shared = await (await open(result.share_url)).json();
    expect(Object.keys(shared).sort()).toEqual(['created_at', 'difficulty', 'questions', 'score', 'total']);
    expect(shared.questions[0].question).toBe(first.question);
    const page = await (await open(result.share_url, 'text/html')).text();
    expect(page).toContain('2 / 6');
    expect(page).toContain('&lt;script&gt;');
    expect(page).not.toContain('<script');

    const path = `/v1/quiz-results/${result.id}`;
    await api.expect(204, 'DELETE', `${path}/share`);
    expect((await api.get(path)).share_url).toBeNull();
    const again = await api.expect(200, 'POST', `${path}/share`);
    expect((await open(result.share_url)).status).toBe(404);
    expect((await open(again.share_url)).status).toBe(200);
    await api.expect(204, 'DELETE', path);
    expect((await open(again.share_url, 'text/html')).status).toBe(404);
  });

  test("from a document shares only its score, is its owner's alone, and loses its questions with the document", async () => {
    await api.add('development', [
      { id: 'kiln', title: 'Kiln', text: 'The kiln is fired at 1,200 degrees.' },
    ]);
    const owner = await withKey(api, 'reader');
    const run = await quiz({ document: 'development/kiln', count: 1 }, owner);
    const result = await submit(run, ['1,200'], owner);
    expect(await (await open(result.share_url)).json()).toMatchObject({ score: 1, questions: null });
    expect(await (await open(result.share_url, 'text/html')).text()).not.toMatch(/kiln/i);

    const path = `/v1/quiz-results/${result.id}`;
    await api.expect(404, 'GET', path);
    await api.expect(404, 'DELETE', `${path}/share`);
    await api.expect(404, 'POST', '/v1/quiz-results', { run_id: run.run_id, answers: [0] });
    await api.expect(204, 'DELETE', documentPath('development', 'kiln'));
    expect(await owner.get(path)).toMatchObject({ score: 1, questions: null });
  });

  test('needs one answer for each question of a quiz', async () => {
    const { run_id } = await quiz({ notes: NOTES, count: 2 });
    const refusal = async (status, body) =>
      (await api.expect(status, 'POST', '/v1/quiz-results', body)).detail;
    expect(await refusal(400, { run_id, answers: [0] })).toContain('has 2 questions');
    expect(await refusal(400, { run_id, answers: [0, 'Never'] })).toContain('answers.1');
    const asked = await api.ask('How often is a failed charge retried?');
    expect(await refusal(409, { run_id: asked.run_id, answers: [] })).toContain('holds no quiz');
  });
});

test('the command asks the questions, scores the letters typed, and prints a link that can be revoked', async () => {
  const args = ['quiz', '--document', 'development/billing', '--count', '1'];
  const { stdout, stderr } = await shirabe(args, deployment.env, 'maybe\nｂ\n');
  expect(stderr).toContain('A failed charge is retried _____ times.');
  expect(stdout).toContain(`You scored ${Number(stderr.includes('B) 5\n'))} of 1.`);
  const [{ id }] = (await api.get('/v1/quiz-results')).items;
  expect((await api.get(`/v1/quiz-results/${id}`)).questions[0].chosen).toBe(1);
  const [link] = /http:\S+/.exec(stdout);
  expect((await fetch(link)).status).toBe(200);
  await deployment.command('quiz', 'revoke', id);
  expect((await fetch(link)).status).toBe(404);
});

describe('with a chat model', () => {
  const model = scriptedModel(deployment);
  const seal = {
    source: 1,
    question: 'How often is the pump seal replaced?',
    right_answer: 'every 90 days',
    wrong_choices: ['every 30 days', 'every 60 days', 'every 120 days'],
    explanation: 'The pump seal is replaced every 90 days.',
  };
  const coolant = {
    source: 1,
    question: 'How fast does coolant flow?',
    right_answer: '12 litres a minute',
    wrong_choices: ['2 litres a minute', '20 litres a minute', '40 litres a minute'],
    explanation: 'Coolant flows at 12 litres a minute.',
  };
  const mislabelled = {
    ...seal,
    right_answer: 'every 30 days',
    wrong_choices: ['every 90 days', 'weekly', 'yearly'],
  };
  function writes(...attempts) {
    model.script = ({ schemaName }) =>
      schemaName === 'quiz_writer'
        ? JSON.stringify({ questions: attempts.length > 1 ? attempts.shift() : attempts[0] })
        : { status: 400 };
  }
  const prompts = () =>
    model.requests().flatMap(({ schemaName, prompt }) => (schemaName === 'quiz_writer' ? prompt : []));

  test('good questions pass at the first attempt, and a surplus is left out', async () => {
    writes([seal, coolant, mislabelled]);
    const run = await quiz({ notes: NOTES, count: 2 });
    expect(run.output).toMatchObject({ passed: true, attempts: 1 });
    expect(expectWellFormed(run, 2).map(({ citation }) => citation.quote)).toEqual([
      seal.explanation,
      coolant.explanation,
    ]);
  });

  test.each([
    ['too few questions', [], '2 questions are needed, and 1 have passed'],
    ['three choices', [{ ...seal, wrong_choices: ['weekly', 'yearly'] }], 'It has 3 choices'],
    ['a repeat', [coolant], 'asked already'],
    ['a source that was not shown', [{ ...seal, source: 9 }], 'names no source'],
    [
      'a question that holds its answer',
      [{ ...seal, question: 'How often is the pump seal replaced, every 90 days?' }],
      'gives its answer away',
    ],
    ['an explanation of another choice', [mislabelled], 'speaks for'],
    [
      'an invented fact',
      [{ ...mislabelled, explanation: 'The pump seal is replaced every 30 days.' }],
      'does not bear out the explanation',
    ],
    [
      'two right choices',
      [
        {
          source: 1,
          question: 'What does the dashboard monitor?',
          right_answer: 'pressure',
          wrong_choices: ['vibration', 'salaries', 'humidity'],
          explanation: 'The dashboard monitors pressure.',
        },
      ],
      'is right too',
    ],
  ])('%s goes back with an objection, and what passed is kept', async (_, faulty, objection) => {
    writes([coolant, ...faulty], [seal]);
    const run = await quiz({ notes: NOTES, count: 2 });
    expect(prompts()[1]).toContain(objection);
    expect(run.output).toMatchObject({ passed: true, attempts: 2 });
    expect(expectWellFormed(run, 2).map(({ answer }) => answer)).toEqual([
      seal.right_answer,
      coolant.right_answer,
    ]);
  });

  test('after four attempts the best comes back, marked, with the number asked for', async () => {
    writes([coolant, mislabelled], [mislabelled]);
    const run = await quiz({ notes: NOTES, count: 3 });
    expect(prompts()).toHaveLength(4);
    expect(run.output).toMatchObject({ passed: false, attempts: 4 });
    expect(run.degraded).toContainEqual(expect.objectContaining({ code: 'best_attempt' }));
    const passed = expectWellFormed(run, 3).filter(({ objections }) => objections.length === 0);
    expect(passed.map(({ question }) => question)).toEqual([coolant.question]);
    const { stdout } = await shirabe(['quiz', '--run', run.run_id], deployment.env, '\n');
    expect(stdout).toMatch(/You scored 0 of 3[^]*In doubt: The explanation speaks for/);
  });

  test('a model that fails is named, and fill-in questions take its place', async () => {
    model.script = () => ({ status: 400 });
    const run = await quiz({ notes: NOTES, count: 2 });
    expect(run.degraded).toMatchObject([{ code: 'model_failed' }]);
    expect(expectWellFormed(run, 2)[0].question).toContain('_____');
  });
});
