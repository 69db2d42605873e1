import { afterAll, beforeAll, describe, jest } from '@jest/globals';
import { startChatServer } from '@shirabe/testing';
import { OIDC_AUDIENCE, startOidcProvider } from '@shirabe/testing/oidc';
import { budgets } from './access/budgets.ts';
import { keys } from './access/keys.ts';
import { SECRET, SENTENCE } from './access/planted.ts';
import { walk } from './access/walk.ts';
import { deploy } from './harness/deployment.ts';
import { paused } from './harness/scripted-model.ts';
import { QUOTE } from './suite/corpus.ts';

let model, provider;
let stalls = false;

beforeAll(async () => {
  // It gives away the secret whenever it is shown it.
  model = await startChatServer(({ prompt }) => {
    if (stalls) return paused(`${QUOTE} And then`).reply;
    return prompt.includes(SECRET) ? `${SENTENCE} [1].` : QUOTE;
  });
  // The provider warns that it keeps its state in memory.
  jest.spyOn(console, 'warn').mockReturnValue();
  provider = await startOidcProvider({ owner: { groups: ['editors'] }, guest: {} });
});
afterAll(() => Promise.all([model.close(), provider.close()]));

const deployment = deploy('one process', () => ({
  env: { SHIRABE_MODEL: 'scripted', OPENAI_BASE_URL: model.url },
  config: {
    oidc: { issuer: provider.issuer, audience: OIDC_AUDIENCE, roles: { writer: ['editors'], reader: [] } },
    quotas: { subjects: { thrifty: { tokens_per_day: 1 } } },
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
    () => model.requests.map(({ prompt }) => prompt),
    () => provider.token('owner'),
  ));
