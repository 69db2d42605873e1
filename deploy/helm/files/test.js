// `helm test`: each RAG service named in the arguments takes a document, and a checked answer cites it.
/* global AbortSignal, console, fetch, process */
import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';

const { SHIRABE_URL, SHIRABE_KEY, TEST_SECONDS = '240' } = process.env;
// New pods may still be downloading the embedding model. Helm itself waits for five minutes.
const deadline = Date.now() + Number(TEST_SECONDS) * 1000;

async function call(method, path, body) {
  const response = await fetch(SHIRABE_URL + path, {
    method,
    headers: { authorization: `Bearer ${SHIRABE_KEY}`, ...(body && { 'content-type': 'application/json' }) },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(130_000),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${text}`);
  return text && JSON.parse(text);
}

async function patiently(attempt) {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(1000);
    }
  }
}

function requireWhole({ degraded }) {
  if (degraded.length > 0)
    throw new Error(degraded.map((part) => `${part.component}: ${part.detail}`).join(' '));
}

async function check(service) {
  const name = `helm-test-${randomUUID()}`;
  const path = `/v1/collections/${name}`;
  const question = 'When is the lighthouse lamp cleaned?';
  // In a group that nobody has, so that no user's question finds it meanwhile.
  await patiently(() => call('POST', '/v1/collections', { name, description: '', service, groups: [name] }));
  try {
    const documents = [{ id: 'lamp', text: 'The lighthouse lamp is cleaned every Tuesday.' }];
    await call('POST', `${path}/documents`, { documents });
    await patiently(async () => {
      const found = await call('POST', '/v1/search', { query: question, collections: [name] });
      requireWhole(found);
      if (found.hits.length === 0) throw new Error('The document was accepted, but search does not find it.');
    });
    const run = await call('POST', '/v1/ask', { question, collections: [name] });
    requireWhole(run);
    if (run.citations.length === 0) throw new Error(`The question ended as ${run.status}, with no citation.`);
    return run.answer;
  } finally {
    await call('DELETE', path);
  }
}

await Promise.all(
  process.argv.slice(1).map(async (service) => {
    try {
      console.log(`ok      ${service}: ${await check(service)}`);
    } catch (error) {
      console.log(`FAILED  ${service}: ${error.message} ${error.cause?.message ?? ''}`);
      process.exitCode = 1;
    }
  }),
);
