import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { eventually, startChatServer, type ChatRequest } from '@shirabe/testing';
import { withKey } from './access/callers.ts';
import { documentPath, type Api } from './harness/api.ts';
import { deploy } from './harness/deployment.ts';
import { tablesHolding } from './threads/tables.ts';

const [PRIVATE, OFFERED, RESTRICTED] = ['bilby', 'wombat', 'quokka'];
const RULE = 'Broken equipment is urgent.';
const words = (text: string) => text.split(' ');
const THINGS = words(
  'pump valve boiler crane lathe mixer freezer press drill oven scale laser pipe fan hoist',
);
const FAULTS = words(
  'leaks jams rattles smokes stalls hums drifts cracks sparks rusts wobbles sticks squeals drips flickers',
);
const PLACES = words('attic cellar annex garage yard dock loft lobby shed vault wing roof hall porch depot');

/** It needs examples to get the team and to cite, and a rule to get the urgency. It repeats any secret that it is shown. */
function reply({ schemaName, prompt, body: { messages } }: ChatRequest) {
  const examples = (messages.length - 2) / 2;
  const asked = messages.at(-1).content;
  if (schemaName === 'reflector') return JSON.stringify({ instructions: `${RULE} ${asked.slice(-500)}` });
  if (schemaName === 'agent_triage') {
    const note = [PRIVATE, OFFERED, RESTRICTED].filter((word) => prompt.includes(word)).join(' ') || null;
    return JSON.stringify({ team: examples > 0 ? 'lab' : 'desk', urgent: prompt.includes(RULE), note });
  }
  if (schemaName) return '{"collections":[],"queries":[],"verdicts":[],"relevant":true}';
  // The writer has one example of its own.
  return examples > 1 ? `${/^\[1\] .*?: (.*)\.$/m.exec(asked)[1]} [1].` : 'NO_ANSWER';
}

let model;
let isRefusing = false;
beforeAll(
  async () => (model = await startChatServer((call) => (isRefusing ? { status: 401 } : reply(call)))),
);
afterAll(() => model.close());
const triage = {
  description: 'Sorts tickets.',
  instructions: 'Sort the ticket.',
  input: { ticket: 'Its text.' },
  output: { team: { choices: ['desk', 'lab'] }, urgent: { type: 'boolean' }, note: { optional: true } },
};
const { api: admin, home } = deploy('one process', () => ({
  env: { SHIRABE_MODEL: 'scripted', OPENAI_BASE_URL: model.url },
  config: { agents: { triage } },
}));

const sort = (as: Api, ticket: string) =>
  as.expect(200, 'POST', '/v1/agents/triage/runs', { input: { ticket } });

/** What a caller's request gave, and all that the model and the caller were shown for it. */
async function watched(request: () => Promise<object>) {
  const from = model.requests.length;
  const run = await request();
  return { run, shown: JSON.stringify([run, model.requests.slice(from).map(({ prompt }) => prompt)]) };
}

const probe = (as: Api) => watched(() => sort(as, 'The kettle is broken.'));

async function correctTickets(as: Api, mark: string, shift: number, share: boolean) {
  const threads = [];
  for (const [at, thing] of THINGS.entries()) {
    const [fault, place] = [FAULTS, PLACES].map(
      (list, step) => list[(at + shift * (step + 1)) % list.length],
    );
    const { run_id, thread_id } = await sort(as, `The ${thing} ${fault} in the ${place}, says ${mark}.`);
    const correction = JSON.stringify({ team: 'lab', urgent: true });
    await as.expect(201, 'POST', '/v1/feedback', { run_id, rating: 'down', correction, share });
    threads.push(thread_id);
  }
  return threads;
}

/** Gives the kinds of change that the new live release holds. */
async function optimize() {
  const from = model.requests.length;
  const { job_id } = await admin.expect(202, 'POST', '/v1/optimizations', {
    activate: true,
    model_calls: 150,
  });
  await admin.finished(job_id);
  const done = await admin.get(`/v1/optimizations/${job_id}`);
  expect(done).toMatchObject({
    detail: expect.stringContaining('is live'),
    model_calls: model.requests.length - from,
  });
  expect(done.model_calls).toBeLessThanOrEqual(150);
  return admin.get(`/v1/releases/${done.release_id}`);
}

test("a declared agent learns examples and instructions from a caller's corrections, for that caller alone", async () => {
  const [owner, other] = [await withKey(admin, 'admin'), await withKey(admin, 'reader')];
  const threads = await correctTickets(owner, PRIVATE, 0, false);
  const { id, changes } = await optimize();
  // The other eight of the fifteen were held out.
  expect(changes).toMatchObject({ instructions: 1, example: 7 });
  expect((await probe(owner)).run).toMatchObject({ output: { team: 'lab', urgent: true, note: PRIVATE } });
  for (const stranger of [other, admin]) {
    const { run, shown } = await probe(stranger);
    expect(run).toMatchObject({ output: { team: 'desk', urgent: false } });
    expect(shown).not.toContain(PRIVATE);
  }
  expect(JSON.stringify(await admin.get(`/v1/releases/${id}/changes`))).not.toContain(PRIVATE);

  for (const thread of threads) await owner.expect(204, 'DELETE', `/v1/threads/${thread}`);
  expect((await probe(owner)).shown).not.toContain(PRIVATE);
  // The owner's first probe was told the word, and is the owner's to keep.
  for (const { thread_id, answer } of (await owner.get('/v1/runs')).items)
    if (answer.includes(PRIVATE)) await owner.expect(204, 'DELETE', `/v1/threads/${thread_id}`);
  await eventually(() => expect(tablesHolding(home, PRIVATE)).toEqual([]));
});

test('an outage of the chat model is named, and uses up neither the budget nor the ratings', async () => {
  const owner = await withKey(admin, 'admin');
  const threads = await correctTickets(owner, 'numbat', 4, false);
  isRefusing = true;
  // It is just enough for one attempt.
  const { job_id } = await admin.expect(202, 'POST', '/v1/optimizations', { model_calls: 27 });
  const job = await eventually(async () => {
    const now = await admin.get(`/v1/jobs/${job_id}`);
    expect(now.status === 'done' || now.error !== null).toBe(true);
    return now;
  });
  isRefusing = false;
  expect(job.error).toMatchObject({ code: 'unavailable', detail: expect.stringContaining('answered 401') });

  await admin.finished(job_id);
  expect(await admin.get(`/v1/optimizations/${job_id}`)).toMatchObject({
    model_calls: 3,
    detail: expect.stringContaining('Optimise again'),
  });
  await optimize();
  for (const thread of threads) await owner.expect(204, 'DELETE', `/v1/threads/${thread}`);
});

test('what is shared teaches everyone, and takes along nothing that was not', async () => {
  const [curator, other] = [await withKey(admin, 'admin'), await withKey(admin, 'reader')];
  await correctTickets(await withKey(admin, 'admin'), PRIVATE, 1, false);
  await correctTickets(curator, OFFERED, 2, true);
  await correctTickets(curator, OFFERED, 3, true);
  await optimize();
  const { run, shown } = await probe(other);
  expect(run).toMatchObject({ output: { team: 'lab', urgent: true, note: OFFERED } });
  expect(shown).not.toContain(PRIVATE);
});

test.each([
  ['still is', false],
  ['is rewritten and opened', true],
])(
  'the writer learns from a restricted document that %s for its rater alone, and forgets it with the document',
  async (_, isOpened) => {
    const fact = (at: number) =>
      `The ${THINGS[at]} in the ${PLACES[at]} is locked with the code ${RESTRICTED} ${at + 100}.`;
    await admin.add('development', [
      ...THINGS.map((id, at) => ({ id, text: fact(at), groups: ['board'] })),
      { id: 'lunch', text: 'Lunch is served at noon.' },
    ]);
    const rater = await withKey(admin, 'admin');
    for (const [at, thing] of THINGS.entries()) {
      const { run_id } = await rater.ask(`Which code locks the ${thing} in the ${PLACES[at]}?`);
      const given = { run_id, rating: 'down', correction: fact(at), share: true };
      await rater.expect(201, 'POST', '/v1/feedback', given);
    }
    const opened = THINGS.map((id, at) => ({ id, text: fact(at).replace(RESTRICTED, 'word'), groups: [] }));
    if (isOpened) await admin.add('development', opened);
    const { evidence } = await optimize();
    expect(evidence.guards[1]).toMatchObject({ name: 'abstention', live: 0, candidate: 1 });

    const lunch = (as: Api) => watched(() => as.ask('When is lunch served?'));
    const taught = await lunch(rater);
    expect(taught.run).toMatchObject({ answer: 'Lunch is served at noon [1].' });
    expect(taught.shown).toContain(RESTRICTED);
    for (const groups of [[], ['board']])
      expect((await lunch(await withKey(admin, 'reader', { groups }))).shown).not.toContain(RESTRICTED);

    for (const id of THINGS) await admin.expect(204, 'DELETE', documentPath('development', id));
    expect((await lunch(rater)).shown).not.toContain(RESTRICTED);
    await eventually(() => expect(tablesHolding(home, RESTRICTED)).toEqual([]));
  },
);
