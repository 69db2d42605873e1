import { describe, expect, test } from '@jest/globals';
import { agreement } from './agreement.ts';
import { casesOf } from './cases.ts';
import { drawExamples, shortInput } from './examples.ts';
import { withSoundness } from './soundness.ts';

const signature = (name: string, output: object) => ({
  name,
  description: '',
  instructions: '',
  input: {},
  output,
  examples: [],
});
const fields = (properties: object) => ({ type: 'object', properties, required: Object.keys(properties) });
const passages = [
  '[1] Kiln: It is cleaned on Fridays.',
  '[2] Wheel: It spins.',
  '[3] Glaze: Celadon is fired at 1260 degrees.',
];
const written = {
  signature: signature('writer', { type: 'string' }),
  input: { passages, question: 'How hot?' },
  output: 'Celadon is fired at 1260 degrees [3].',
};
const run = { status: 'answered', grade: { supported: true }, degraded: [], answer: written.output };
const rated = { run_id: 'r', group: 0, agent: 'answer', rating: 'up', correction: null, right: [] };
const cases = (calls, rating = {}, ran = {}) =>
  casesOf({ ...rated, ...rating }, withSoundness({ ...run, ...ran }, calls));

describe('a good rating', () => {
  test('makes an example of the output, with the cited passage and one other', () => {
    const [one] = cases([written]);
    expect(one).toMatchObject({ expected: written.output, exemplary: true });
    expect(shortInput(one).passages).toEqual([passages[0], passages[2]]);
  });

  test.each([
    ['was graded badly', [written], { grade: { supported: false } }],
    ['lost a sentence', [{ ...written, output: `${written.output} It glows [3].` }], {}],
    ['was sent back', [written, { ...written, input: { ...written.input, objections: ['No.'] } }], {}],
    ['had no grader', [written], { grade: null, degraded: [{ component: 'evaluator' }] }],
  ])('makes none of a draft that %s', (_, calls, ran) => expect(cases(calls, {}, ran)).toEqual([]));

  test('teaches the router where the answer was, whatever it had said', () => {
    const routed = { signature: signature('router', {}), input: {}, output: { collections: ['wiki'] } };
    expect(cases([routed], { right: [{ collection: 'lab' }] })[0].expected).toEqual({ collections: ['lab'] });
    expect(cases([routed])).toEqual([]);
  });
});

describe('a correction', () => {
  const correct = (call, correction: string, agent = call.signature.name) =>
    cases([call], { rating: 'down', correction, agent }).map(({ expected, exemplary }) => [
      expected,
      exemplary,
    ]);
  const sorter = (properties: object) => ({
    signature: signature('sorter', fields(properties)),
    input: {},
    output: {},
  });
  const team = { type: 'string', enum: ['Help desk', '経理'] };

  test('is an example only if the passages hold it, and then cites them', () => {
    expect(correct(written, 'It is cleaned on Fridays.', 'answer')).toEqual([
      ['It is cleaned on Fridays [1].', true],
    ]);
    expect(correct(written, 'Ask Ann in sales.', 'answer')).toEqual([['Ask Ann in sales.', false]]);
  });

  test.each([
    [{ team }, 'help desk.', [[{ team: 'Help desk' }, true]]],
    [{ team, why: { type: 'string' } }, '経理', [[{ team: '経理' }, false]]],
    [{ count: { type: 'integer' } }, '4', [[{ count: 4 }, true]]],
    [{ team }, '{"team":"経理","other":1}', [[{ team: '経理' }, true]]],
    [{ team }, 'That is wrong', []],
  ])('is read into the fields %j from %s', (properties, correction, expected) =>
    expect(correct(sorter(properties), correction)).toEqual(expected),
  );

  test('that is nested too deep to score is passed over', () => {
    const nested = `{"team":${'['.repeat(9000)}${']'.repeat(9000)}}`;
    const scores = correct(sorter({ team }), nested).map(([expected]) =>
      agreement(expected, { team: '経理' }),
    );
    expect(scores).toEqual([]);
  });

  test('says nothing of the calls before the reply', () => {
    expect(correct(sorter({ team }), '経理', 'supervisor')).toEqual([]);
  });
});

test('a choice agrees whole or not at all, and prose by its words and citations', () => {
  expect(agreement({ to: 'needs review' }, { to: 'no review' }, new Set(['needs review', 'no review']))).toBe(
    0,
  );
  expect(agreement({ to: ['lab-notes'] }, { to: ['lab-wiki'] })).toBe(0);
  expect(agreement('Kilns are fired [1].', 'The kiln is fired [1].')).toBe(1);
  expect(agreement('Kilns are fired [1].', 'The kiln is fired [2].')).toBeCloseTo(2 / 3);
});

test('examples show a rare output as often as a common one, and keep to a third of the input', () => {
  const many = Array.from({ length: 200 }, (_, at) => ({
    run_id: `r${at}`,
    group: at,
    input: { ticket: 'It is broken.' },
    expected: at < 5 ? 'rare' : 'common',
    exemplary: true,
  }));
  const drawn = drawExamples(many, 2, 900).map(({ expected }) => expected);
  expect(drawn.slice(0, 8).filter((output) => output === 'rare')).toHaveLength(4);
  expect(drawn.length).toBeLessThan(drawExamples(many, 2, 9000).length);
});
