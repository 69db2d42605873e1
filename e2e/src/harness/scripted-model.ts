import { afterAll, beforeAll, beforeEach } from '@jest/globals';
import {
  eventually,
  startChatServer,
  type ChatRequest,
  type ChatServer,
  type Scripted,
} from '@shirabe/testing';
import type { Deployment } from './deployment.ts';

/** Gives the deployment a chat model for the enclosing suite: a scripted server on loopback. All else stays real. */
export function scriptedModel(deployment: Deployment, more = {}) {
  let server: ChatServer;
  const model = {
    script: (_: ChatRequest): Scripted => '',
    /** The last reply is repeated. */
    inTurn: (...replies: Scripted[]) =>
      (model.script = () => (replies.length > 1 ? replies.shift() : replies[0])),
    requests: () => server.requests,
    firstRequest: () => eventually(() => ({ closed: server.requests[0].closed })),
    restart: (config: object) =>
      deployment.start({ env: { SHIRABE_MODEL: 'scripted', OPENAI_BASE_URL: server.url }, config }),
  };
  beforeAll(async () => {
    server = await startChatServer((request) => model.script(request));
    await model.restart({ chat: { timeout_seconds: 600, max_input_tokens: 700 }, ...more });
  });
  beforeEach(() => void (server.requests.length = 0));
  afterAll(() => server.close());
  return model;
}

export type ScriptedModel = ReturnType<typeof scriptedModel>;

/** A reply that stops after its first chunk until it is let go. */
export function paused(first: string, rest = '') {
  const { promise, resolve } = Promise.withResolvers();
  async function* chunks() {
    yield first;
    await promise;
    yield rest;
  }
  return { reply: { chunks: chunks() }, release: resolve };
}
