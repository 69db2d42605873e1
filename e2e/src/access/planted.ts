import { expect } from '@jest/globals';
import type { Api } from '../harness/api.ts';
import { addPlant, optimize, teach } from '../learning/scene.ts';

/** In the text, title, metadata and descriptions of what only the group "board" may read. */
export const SECRET = 'quokka';
/** In the names of those things. */
export const NAME = 'numbat';
/** In what their owner asked, which belongs to no document. */
export const PRIVATE = 'bilby';

/** In a question that their owner rated, and a release has learned. */
export const LEARNED = 'potoroo';

export const QUESTION = 'What is the vault passphrase?';
export const SENTENCE = `The vault passphrase is ${SECRET}`;

/** One of each thing that a request can name. */
export type Things = Record<
  | 'collection'
  | 'document'
  | 'source'
  | 'job'
  | 'run'
  | 'thread'
  | 'checkpoint'
  | 'quiz'
  | 'result'
  | 'token'
  | 'paused'
  | 'pending'
  | 'pausedThread'
  | 'pausedCheckpoint',
  string
>;

const VAULT = `${NAME}-vault`;
const source = `${NAME}-notes`;
const document = `${source}/plan.md`;

/** A secret collection, and a secret document and source in the open collection "research". Gives each one's job. */
export async function plantDocuments(admin: Api, writer: Api) {
  const groups = ['board'];
  await admin.collection(VAULT, { description: `The vault passphrase, ${SECRET}`, groups });
  await admin.add('research', [{ id: 'doors', text: 'The vault is in the basement. Lunch is at noon.' }]);
  const jobs: Record<string, string> = {};
  for (const [collection, restriction] of Object.entries({ [VAULT]: {}, research: { groups } })) {
    const path = `/v1/collections/${collection}/sources/${source}`;
    await writer.expect(200, 'PUT', path, { ref: `/srv/${SECRET}` });
    const text = `${SENTENCE}. The ${SECRET} lock of ${collection.length} bolts is changed every 90 days.`;
    const job = await writer.add(collection, [
      { id: document, title: `On ${SECRET}`, text, metadata: { word: SECRET }, source, ...restriction },
      { id: `${source}/empty.md`, text: ' ', source, ...restriction },
    ]);
    await writer.expect(200, 'POST', `${path}/reports`, { status: 'partial', error: SECRET, due_in: 3600 });
    jobs[collection] = job.id;
  }
  return jobs;
}

/** A thread with a follow-up, feedback, a quiz, its result and an action that waits, all drawn from the secret. */
export async function plantRuns(owner: Api, jobs: Record<string, string>): Promise<Things[]> {
  const first = await owner.ask(QUESTION);
  const { run_id: run, thread_id: thread } = first;
  expect(first.answer).toContain(SECRET);
  const { checkpoints } = await owner.get(`/v1/threads/${thread}/history`);
  await owner.ask(`How often is its lock changed, ${PRIVATE}?`, { thread_id: thread });
  const unanswered = await owner.ask(`Which zeppelin did ${PRIVATE} fly to Peru?`, {
    collections: ['research'],
  });
  expect(unanswered.status).toBe('abstained');
  await owner.expect(201, 'POST', '/v1/feedback', { run_id: run, rating: 'down', correction: SENTENCE });
  const input = { document: `research/${document}`, count: 1 };
  const { run_id: quiz } = await owner.expect(200, 'POST', '/v1/agents/quiz/runs', { input });
  const { id: result } = await owner.expect(201, 'POST', '/v1/quiz-results', { run_id: quiz, answers: [0] });
  const token = (await owner.expect(200, 'POST', `/v1/quiz-results/${result}/share`)).share_url
    .split('/')
    .at(-1);
  const waiting = await owner.expect(200, 'POST', '/v1/agents/clerk/runs', { input: `Tell ${PRIVATE}` });
  expect(waiting.pending.input.text).toContain(SECRET);
  const history = await owner.get(`/v1/threads/${waiting.thread_id}/history`);
  const things = {
    paused: waiting.run_id,
    pending: waiting.pending.id,
    pausedThread: waiting.thread_id,
    pausedCheckpoint: history.checkpoints[0].checkpoint_id,
    document,
    source,
    run,
    thread,
    checkpoint: checkpoints[0].checkpoint_id,
    quiz,
    result,
    token,
  };
  return Object.entries(jobs).map(([collection, job]) => ({ ...things, collection, job }));
}

export const WORDING = `Who hosts the ${LEARNED} gala?`;

/** A live release that leads one wording to the secret and to an open document. */
export async function plantRelease(admin: Api, owner: Api) {
  const { run_id } = await owner.ask(WORDING);
  const documents = [document, 'doors'].map((document_id) => ({ collection: 'research', document_id }));
  await owner.expect(201, 'POST', '/v1/feedback', { run_id, rating: 'down', documents });
  await addPlant(admin);
  await teach(admin);
  expect(await optimize(admin, { activate: true, model_calls: 0 })).toMatchObject({ outcome: 'activated' });
}

/** Things of the same shape that never existed. An open collection stays, to look for missing things in. */
export function missingLike(things: Things): Things {
  const other = (name: string) =>
    name.includes(NAME) ? name.replace(NAME, 'wombat') : name.replace(/^.{8}/, '0'.repeat(8));
  const entries = Object.entries(things).map(([kind, name]) => [
    kind,
    name === 'research' ? name : other(name),
  ]);
  return Object.fromEntries(entries);
}
