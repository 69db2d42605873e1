import { describe, expect, test } from '@jest/globals';
import { adminCaller, defaultTuning, hasCode } from '@shirabe/contracts';
import { range } from 'es-toolkit';
import { openAllowance } from './budget.ts';
import { groupQuestions } from './duplicates.ts';
import { fusionLearner } from './fusion.ts';
import { intervalOf, judgeGain, judgeGuard, verdictOn } from './gate.ts';
import { checkGuards } from './guards.ts';
import { capInfluence } from './influence.ts';
import { splitFeedback } from './split.ts';
import { thresholdLearner } from './thresholds.ts';
import { rehearsing } from './trials.ts';

const document = (key) => ({ collection: 'lab', document_id: `d${key}`, document_key: key });
const rating = (group, more = {}) => ({
  run_id: `run ${group}`,
  question: `topic${group}`,
  caller: adminCaller,
  agent: 'answer',
  rating: 'up',
  status: 'answered',
  route: ['lab'],
  right: [document(group)],
  wrong: [],
  use: 'new',
  group,
  ...more,
});
const gains = (changes) => changes.map((candidate, group) => ({ group, live: 0, candidate }));

describe('near-duplicates', () => {
  test('are a claim and its negation, in either language, but not two fillings of a template', async () => {
    const template = ['kiln', 'pump', 'crane', 'lathe', 'boiler', 'press'].map(
      (machine) => `What is the approved maximum running temperature of the ${machine}?`,
    );
    const groups = await groupQuestions([
      'Low sodium diets raise plasma renin in elderly patients.',
      'Low sodium diets do not raise plasma renin in the elderly.',
      'バックアップの保存期間は何日ですか',
      'バックアップの保存期間を教えてください',
      ...template,
    ]);
    expect([groups[1], groups[3]]).toEqual([groups[0], groups[2]]);
    expect(new Set(groups).size).toBe(8);
  });
});

describe('the split', () => {
  const groupsOf = (part) => new Set(part.map(({ group }) => group));

  test('keeps a group on one side, and is the same for the same job', () => {
    const feedback = range(60).map((at) => rating(at % 30, { question: `wording${at}` }));
    const { learning, heldOut } = splitFeedback(feedback, 'job', 0.25);
    expect([learning.length, heldOut.length]).toEqual([30, 30]);
    expect(groupsOf(learning).isDisjointFrom(groupsOf(heldOut))).toBe(true);
    expect(splitFeedback(feedback, 'job', 0.25).heldOut).toEqual(heldOut);
    expect(splitFeedback(feedback, 'another', 0.25).heldOut).not.toEqual(heldOut);
  });

  test('never holds out a question that was spent, even if it is rated anew', () => {
    const feedback = [
      ...range(50).map((at) => rating(at, { use: 'spent' })),
      ...range(70).map((at) => rating(at)),
    ];
    const { heldOut } = splitFeedback(feedback, 'job', 0.25);
    expect(heldOut.map(({ group }) => group >= 50)).toEqual(Array(10).fill(true));
  });

  test('is refused until there are new questions', () => {
    const feedback = range(50).map((at) => rating(at, { use: at < 39 ? 'seen' : 'new' }));
    expect(splitFeedback(feedback, 'job', 0.25)).toContain('Among 50 ratings there are 11');
  });
});

test.each([
  ['a flood gets a quarter', { admin: 90, flood: 1000 }, { admin: 90, flood: 30 }],
  ['two floods do not raise each other', { a: 500, b: 500 }, { a: 10, b: 10 }],
  ['equals are left alone', { a: 40, b: 40, c: 40, d: 40 }, { a: 40, b: 40, c: 40, d: 40 }],
])("of callers' ratings, %s", (_, given, counted) => {
  const feedback = Object.entries(given).flatMap(([subject, count]) =>
    range(count).map((at) =>
      rating(at, { caller: { subject, role: subject === 'admin' ? 'admin' : 'writer' } }),
    ),
  );
  const kept = Map.groupBy(capInfluence(feedback, 0.25).kept, ({ caller }) => caller.subject);
  expect(Object.fromEntries([...kept].map(([subject, own]) => [subject, own.length]))).toEqual(counted);
});

describe('the gate', () => {
  test.each([
    [5, 2.776],
    [6, 2.571],
    [121, 1.98],
  ])("has Student's interval for %i questions", (count, critical) => {
    // One question in `count` gains 1, so the mean and its standard error are both 1 / count.
    const { high } = intervalOf(gains(range(count).map((at) => Number(at === 0))));
    expect(high * count - 1).toBeCloseTo(critical, 3);
  });

  test('counts near-duplicates once, and asks more of each of several learners', () => {
    const twins = gains(Array(40).fill(1)).map((pair, at) => ({ ...pair, group: at % 4 }));
    expect(judgeGain('a', 'm', twins, 1).passed).toBe(false);
    const slight = gains(range(40).map((at) => Number(at < 4)));
    expect([1, 3].map((rivals) => judgeGain('a', 'm', slight, rivals).passed)).toEqual([true, false]);
  });

  test('turns down a gain that costs abstention', () => {
    const gain = judgeGain('wordings', 'nDCG@10', gains(Array(20).fill(0.5)), 1);
    const guard = (lost) =>
      judgeGuard(
        'abstention',
        'm',
        range(100).map((group) => ({ group, live: 1, candidate: Number(group >= lost) })),
      );
    expect(verdictOn([gain], [guard(1)]).passed).toBe(true);
    expect(verdictOn([gain], [guard(3)])).toEqual({
      passed: false,
      verdict: expect.stringContaining('abstention fell from 1.000 to 0.970'),
    });
  });

  test.each([
    ['cite the wrong document', { cited: [document(99)] }, [false, true]],
    ['are unsupported', { supported: false }, [false, true]],
    ['abstain', { status: 'abstained' }, [true, false]],
    ['are as good', {}, [true, true]],
  ])('guards against answers that %s', async (_, worse, passed) => {
    const guards = await checkGuards(
      range(8).map((at) => rating(at)),
      async ({ right }) => {
        const live = { status: 'answered', supported: true, cited: right };
        return { live, candidate: { ...live, ...worse } };
      },
    );
    expect(guards.map((guard) => guard.passed)).toEqual(passed);
  });

  test('passes nothing whose answers the budget left untried', async () => {
    const guards = await checkGuards([rating(1)], async () => undefined);
    expect(guards).toMatchObject([{ passed: false }, { passed: false }]);
    const { verdict } = verdictOn([judgeGain('prompts', 'm', gains(Array(20).fill(0.5)), 1)], guards);
    expect(verdict).toMatch(/no chat calls were left to check its answers\. Raise model_calls/);
  });

  test("waits for the service that holds a question's documents, as two abstentions would pass any guard", async () => {
    const without = (component) => {
      const degraded = [{ component, code: 'unavailable', detail: `${component} is down.` }];
      const trials = {
        router: { rehearse: async () => ({ status: 'abstained', cited: [], supported: true, degraded }) },
        signal: new AbortController().signal,
        giveWay: async () => undefined,
      };
      return rehearsing(
        trials,
        'draft',
        1000,
      )(rating(1, { right: [{ ...document(1), service: 'dev-rag' }] }));
    };
    await expect(without('dev-rag')).rejects.toMatchObject({ code: 'unavailable' });
    await expect(without('research-rag')).resolves.toBeDefined();
  });
});

test("learners get two thirds of the budget, less an earlier attempt's calls, each saved before it is made", async () => {
  const saved = [];
  const chat = {
    async *stream() {
      yield `after ${saved.at(-1)}`;
    },
  };
  const save = async (spent) => void saved.push(spent);
  const { forLearners, left } = openAllowance({
    chat,
    budget: 9,
    spent: 4,
    save,
    giveWay: async () => undefined,
  });
  const call = () => Array.fromAsync(forLearners.chat.stream([], {}));
  expect([await call(), await call()]).toEqual([['after 5'], ['after 6']]);
  expect(hasCode(await call().catch((error) => error), 'budget_exceeded')).toBe(true);
  expect(left()).toBe(3);
});

describe('for a collection', () => {
  const searching = (matchesOf) => ({
    tuning: defaultTuning,
    search: async (rated, _, variant = {}) => ({ matches: matchesOf(rated, variant), embedding: {} }),
  });
  const learned = async (learner, feedback) => {
    const proposal = await learner.propose({ feedback: feedback.slice(0, 30), live: [] });
    return (
      proposal && { ...proposal.changes[0].change, ...intervalOf(await proposal.score(feedback.slice(30))) }
    );
  };

  test('the fusion weight moves to where the rated documents rank first', async () => {
    const byKeyword = searching(({ group }, { vector_weight = 0.6 }) =>
      (vector_weight < 0.2 ? [group, 99] : [99, group]).map(document),
    );
    const feedback = range(50).map((at) => rating(at));
    expect(await learned(fusionLearner(byKeyword), feedback)).toMatchObject({ to: 0.1, candidate: 1 });
    expect(
      await learned(fusionLearner(searching(({ group }) => [document(group)])), feedback),
    ).toBeUndefined();
  });

  test('the threshold moves between the answers that were wanted and those that were not', async () => {
    const feedback = range(50).map((at) => rating(at, at % 2 ? { rating: 'down', right: [] } : {}));
    const learner = thresholdLearner(searching(({ group }) => [{ evidence: group % 2 ? 0.62 : 0.88 }]));
    expect(await learned(learner, feedback)).toMatchObject({ from: 0.5, to: 0.75, live: 0.5, candidate: 1 });
  });

  test('down-rating every reply teaches no threshold', async () => {
    const feedback = range(50).map((at) =>
      rating(at, { rating: 'down', right: [], status: at % 2 ? 'answered' : 'abstained' }),
    );
    const learner = thresholdLearner(searching(({ group }) => [{ evidence: group % 2 ? 0.7 : 0.3 }]));
    expect(await learned(learner, feedback)).toBeUndefined();
  });
});
