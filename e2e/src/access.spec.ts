import { afterAll, beforeAll, describe, jest } from '@jest/globals';
import { startChatServer } from '@shirabe/testing';
import { OIDC_AUDIENCE, startOidcProvider } from '@shirabe/testing/oidc';
import { startWebServices } from '@shirabe/testing/web-services';
import { budgets } from './access/budgets.ts';
import { keys } from './access/keys.ts';
import { QUESTION, SECRET, SENTENCE } from './access/planted.ts';
import { walk } from './access/walk.ts';
import { step } from './agents/script.ts';
import { deploy } from './harness/deployment.ts';
import { paused } from './harness/scripted-model.ts';
import { QUOTE } from './suite/corpus.ts';

let model, provider, web;
/** All that has left the deployment, for the chat model or a webhook. */
const sentOut: string[] = [];
let stalls = false;

/** An agent searches, then passes on what it found through each webhook that it is offered. */
function nextStep(prompt: string) {
  const action = ['search', 'pager', 'ticket'].find(
    (name) => prompt.includes(`${name}: `) && !prompt.includes(`${name}(`),
  );
  const found = prompt.includes(SECRET) ? SENTENCE : 'Nothing';
  return JSON.stringify(step(action ?? 'finish', action === 'search' ? QUESTION : found));
}

beforeAll(async () => {
  web = await startWebServices();
  web.instead = (response, { body }) => (sentOut.push(`webhook ${body}`), response.end(body));
  // It gives away the secret whenever it is shown it.
  model = await startChatServer(({ prompt, schemaName }) => {
    sentOut.push(prompt);
    if (schemaName?.endsWith('_step')) return nextStep(prompt);
    if (stalls) return paused(`${QUOTE} And then`).reply;
    return prompt.includes(SECRET) ? `${SENTENCE} [1].` : QUOTE;
  });
  // The provider warns that it keeps its state in memory.
  jest.spyOn(console, 'warn').mockReturnValue();
  provider = await startOidcProvider({ owner: { groups: ['editors'] }, guest: {} });
});
afterAll(() => Promise.all([model.close(), provider.close(), web.close()]));

const deployment = deploy('one process', () => ({
  env: { SHIRABE_MODEL: 'scripted', OPENAI_BASE_URL: model.url },
  config: {
    oidc: { issuer: provider.issuer, audience: OIDC_AUDIENCE, roles: { writer: ['editors'], reader: [] } },
    quotas: { subjects: { thrifty: { tokens_per_day: 1 } } },
    tools: {
      webhooks: {
        pager: { description: 'Pages.', url: web.url, approved: true },
        ticket: { description: 'Files.', url: web.url },
      },
    },
    agents: { clerk: { description: 'Files.', instructions: 'File.', tools: ['search', 'pager', 'ticket'] } },
  },
}));
beforeAll(() =>
  deployment.api.add('development', [{ id: 'billing', text: 'A failed charge is retried 5 times.' }]),
);

function held(test: () => Promise<void>) {
  stalls = true;
  return test().finally(() => (stalls = false));
}

describe('keys and writers', () => keys(deployment, held, (account) => provider.token(account)));
describe('token budgets', () => budgets(deployment.api, held));
describe('a walk of every route for a planted secret', () =>
  walk(
    deployment,
    () => sentOut,
    () => provider.token('owner'),
  ));
