import { QUESTION, SECRET, WORDING, type Things } from './planted.ts';

export interface Request {
  /** As the OpenAPI document has it. */
  route: string;
  /** Values for the route's parameters, in order. */
  names?: string[];
  query?: string;
  body?: unknown;
  /** Its owner gets the secret this way. */
  shows?: boolean;
  /** It takes the name, or the name is its key, so a missing thing's reply is no measure of it. */
  unlike?: boolean;
}

const COLLECTION = '/v1/collections/{name}';
const MISSPELT = SECRET.replace('kk', 'k');

function ofDocuments({ collection, document, source, job }: Things): Request[] {
  const [names, ofDocument, ofSource] = [[collection], [collection, document], [collection, source]];
  const overwrite = { id: document, text: 'Overwritten.', groups: [] };
  const redated = [{ id: document, modified_at: '2020-01-01' }];
  return [
    { route: 'GET /v1/collections', shows: true },
    { route: 'POST /v1/collections', body: { name: collection, description: '' } },
    { route: `GET ${COLLECTION}`, names },
    { route: `PATCH ${COLLECTION}`, names, body: { groups: [] } },
    { route: `POST ${COLLECTION}/reindex`, names },
    { route: `GET ${COLLECTION}/documents`, names, shows: true },
    { route: `GET ${COLLECTION}/documents/{id}`, names: ofDocument, shows: true },
    { route: `GET ${COLLECTION}/documents/{id}/file`, names: ofDocument, shows: true },
    { route: `PATCH ${COLLECTION}/documents/{id}`, names: ofDocument, body: { groups: [] } },
    { route: `POST ${COLLECTION}/documents`, names, body: { documents: [overwrite] }, unlike: true },
    {
      route: `POST ${COLLECTION}/documents`,
      names,
      body: { documents: [{ id: 'a', text: 'A.', source }] },
      unlike: true,
    },
    { route: `GET ${COLLECTION}/sources`, names, shows: true },
    { route: `PUT ${COLLECTION}/sources/{source}`, names: ofSource, body: { ref: '/b' }, unlike: true },
    {
      route: `PUT ${COLLECTION}/sources/{source}`,
      names: ofSource,
      body: { ref: '/b', moved: true },
      unlike: true,
    },
    {
      route: `POST ${COLLECTION}/sources/{source}/reports`,
      names: ofSource,
      body: { status: 'syncing', due_in: 60 },
    },
    { route: `GET ${COLLECTION}/sources/{source}/documents`, names: ofSource },
    {
      route: `PATCH ${COLLECTION}/sources/{source}/documents`,
      names: ofSource,
      body: { deleted: [document], redated },
    },
    { route: 'GET /v1/gaps', query: `?collection=${collection}` },
    { route: 'GET /v1/jobs' },
    { route: 'GET /v1/jobs', query: `?collection=${collection}` },
    { route: 'GET /v1/jobs/{id}', names: [job] },
    { route: 'POST /v1/jobs/{id}/cancel', names: [job] },
    { route: 'POST /v1/jobs/{id}/retry', names: [job] },
    { route: `DELETE ${COLLECTION}/documents/{id}`, names: ofDocument },
    { route: `DELETE ${COLLECTION}/sources/{source}`, names: ofSource },
    { route: `DELETE ${COLLECTION}`, names },
  ];
}

function ofQuestions({ collection, document, run }: Things, agents): Request[] {
  // Naming the open collection asks nothing new.
  const collections = collection === 'research' ? undefined : [collection];
  const model = ['shirabe', ...(collections ?? [])].join('/');
  const call = (name: string, input: object, shows = false): Request => ({
    route: 'POST /mcp',
    body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } },
    shows,
  });
  const runAgent = (name: string, input: unknown): Request => ({
    route: 'POST /v1/agents/{name}/runs',
    names: [name],
    body: { input },
  });
  return [
    { route: 'POST /v1/search', body: { query: QUESTION, collections }, shows: true },
    { route: 'POST /v1/ask', body: { question: QUESTION, collections, stream: true }, shows: true },
    { route: 'POST /v1/ask', body: { question: WORDING }, shows: true },
    { route: 'POST /v1/ask', body: { question: `What is ${MISSPELT}?` }, shows: true },
    { route: 'POST /v1/explain', body: { question: QUESTION, expect: document, collection }, shows: true },
    { route: 'POST /v1/explain', body: { question: QUESTION, expect: 'doors' }, shows: true },
    { route: 'POST /v1/explain', body: { question: QUESTION, expect: 'doors', as: { groups: ['board'] } } },
    { route: 'POST /v1/grade', body: { answer: 'Lunch is at noon.', sources: ['Lunch is at noon.'] } },
    { route: 'GET /v1/agents' },
    { ...runAgent('quiz', { document: `${collection}/${document}`, count: 1 }), shows: true },
    { ...runAgent('clerk', 'Pass it on'), shows: true },
    ...agents.map(({ name, input_schema: { type, required = ['topic'] } }) =>
      runAgent(
        name,
        type === 'string' ? QUESTION : Object.fromEntries(required.map((field) => [field, QUESTION])),
      ),
    ),
    { route: 'GET /v1/models' },
    { route: 'GET /v1/models/{id}', names: [model] },
    { route: 'GET /v1/models/shirabe/{name}', names: [collection] },
    {
      route: 'POST /v1/chat/completions',
      body: { model, messages: [{ role: 'user', content: QUESTION }] },
      shows: true,
    },
    call('ask', { question: QUESTION, collections }, true),
    call('search', { query: QUESTION, collections }, true),
    call('read_document', { collection, document_id: document }, true),
    call('list_collections', {}, true),
    call('give_feedback', { run_id: run, rating: 'up' }),
  ];
}

function ofRuns({ run, thread, checkpoint, quiz, result, token }: Things): Request[] {
  return [
    { route: 'GET /v1/runs', shows: true },
    { route: 'GET /v1/runs', query: `?thread_id=${thread}`, shows: true },
    { route: 'GET /v1/runs/{id}', names: [run], shows: true },
    { route: 'GET /v1/runs/{id}', names: [quiz], shows: true },
    { route: 'GET /v1/runs/{id}/steps', names: [run] },
    { route: 'GET /v1/runs/{id}/events', names: [run], shows: true },
    { route: 'POST /v1/runs/{id}/cancel', names: [run], shows: true },
    { route: 'POST /v1/runs/{id}/resume', names: [run], body: { pending_id: 'a', decision: 'approve' } },
    { route: 'GET /v1/threads' },
    { route: 'GET /v1/threads/{id}', names: [thread], shows: true },
    { route: 'GET /v1/threads/{id}/history', names: [thread] },
    { route: 'GET /v1/threads/{id}/history/{checkpoint_id}', names: [thread, checkpoint] },
    {
      route: 'POST /v1/threads/{id}/fork',
      names: [thread],
      body: { checkpoint_id: checkpoint },
      shows: true,
    },
    { route: 'POST /v1/ask', body: { question: 'What did you just say?', thread_id: thread }, unlike: true },
    { route: 'GET /v1/feedback', shows: true },
    { route: 'POST /v1/feedback', body: { run_id: run, rating: 'up' } },
    { route: 'GET /v1/gaps', shows: true },
    { route: 'GET /v1/quiz-results' },
    { route: 'POST /v1/quiz-results', body: { run_id: quiz, answers: [0] } },
    { route: 'GET /v1/quiz-results/{id}', names: [result], shows: true },
    { route: 'POST /v1/quiz-results/{id}/share', names: [result], shows: true },
    { route: 'GET /shared/quiz/{token}', names: [token], unlike: true },
    { route: 'DELETE /v1/quiz-results/{id}/share', names: [result] },
    { route: 'DELETE /v1/quiz-results/{id}', names: [result] },
    { route: 'DELETE /v1/threads/{id}', names: [thread] },
  ];
}

function ofApprovals({ paused, pending: pending_id, pausedThread, pausedCheckpoint }: Things): Request[] {
  const decide = (decision: string, more = {}): Request => ({
    route: 'POST /v1/runs/{id}/resume',
    names: [paused],
    body: { pending_id, decision, ...more },
  });
  return [
    { route: 'GET /v1/runs/{id}', names: [paused], shows: true },
    { route: 'GET /v1/runs/{id}/events', names: [paused], shows: true },
    { route: 'GET /v1/threads/{id}', names: [pausedThread] },
    {
      route: 'GET /v1/threads/{id}/history/{checkpoint_id}',
      names: [pausedThread, pausedCheckpoint],
      shows: true,
    },
    {
      route: 'POST /v1/threads/{id}/fork',
      names: [pausedThread],
      body: { checkpoint_id: pausedCheckpoint },
      shows: true,
    },
    decide('approve', { stream: true }),
    decide('edit', { input: { text: 'Edited' } }),
    decide('reject'),
    { route: 'POST /v1/runs/{id}/cancel', names: [paused] },
  ];
}

/** At least one request for every route, each aimed at these things where it can name any. */
export function requestsFor(things: Things, agents): Request[] {
  return [
    ...['/healthz', '/readyz', '/metrics', '/v1/me', '/v1/keys', '/v1/audit'].map((path) => ({
      route: `GET ${path}`,
    })),
    { route: 'GET /v1/health' },
    { route: 'GET /v1/statistics' },
    { route: 'POST /v1/keys', body: { name: 'more', role: 'reader', groups: ['board'] } },
    { route: 'POST /v1/sign-in-links' },
    { route: 'DELETE /v1/keys/{id}', names: [things.run] },
    { route: 'POST /v1/optimizations', body: {} },
    { route: 'GET /v1/optimizations/{id}', names: [things.job] },
    { route: 'GET /v1/releases' },
    { route: 'GET /v1/releases/{id}', names: ['1'] },
    { route: 'GET /v1/releases/{id}/changes', names: ['1'] },
    { route: 'POST /v1/releases/{id}/activate', names: ['1'] },
    { route: 'POST /v1/releases/rollback' },
    ...ofApprovals(things),
    ...ofRuns(things),
    ...ofQuestions(things, agents),
    ...ofDocuments(things),
  ];
}

/** The status, the content type and the body, as one text. */
export async function send(caller, { route, names = [], query = '', body }: Request): Promise<string> {
  const [method, template] = route.split(' ');
  const values = names.values();
  const path = template.replace(/\{\w+\}/g, () => encodeURIComponent(values.next().value));
  const response = await caller.fetch(method, path + query, body, {
    headers: { accept: 'application/json, text/event-stream' },
  });
  return `${response.status} ${response.headers.get('content-type')} ${await response.text()}`;
}
