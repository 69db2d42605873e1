import { afterAll, beforeAll, beforeEach, describe } from '@jest/globals';
import { chromiumProgram, describeWith, scratchFolder, startChatServer } from '@shirabe/testing';
import { OIDC_AUDIENCE, OIDC_BROWSER_CLIENT, startOidcProvider } from '@shirabe/testing/oidc';
import { startWebServices } from '@shirabe/testing/web-services';
import { asking } from './console/asking.ts';
import { browse } from './console/browser.ts';
import { inspecting } from './console/inspecting.ts';
import { safety } from './console/safety.ts';
import { documents, type Scene } from './console/scene.ts';
import { signingIn } from './console/signing-in.ts';
import { Deployment } from './harness/deployment.ts';

// One process and a real OIDC provider, with stand-ins for the chat model and a webhook's receiver.

describeWith(chromiumProgram, 'the console', () => {
  const deployment = new Deployment('one process', scratchFolder());
  const scene = { deployment, api: deployment.api, open: browse(deployment.api.url) } as Scene;
  let chat;

  beforeAll(async () => {
    chat = await startChatServer((request) => scene.model(request));
    scene.web = await startWebServices();
    scene.issuer = await startOidcProvider({ aiko: { groups: ['editors'], name: 'Aiko' }, guest: {} });
    await deployment.start({
      env: { SHIRABE_MODEL: 'scripted', OPENAI_BASE_URL: chat.url },
      config: {
        chat: { timeout_seconds: 600 },
        console: { trace_url: `${scene.web.url}/trace/{trace_id}` },
        oidc: {
          issuer: scene.issuer.issuer,
          audience: OIDC_AUDIENCE,
          roles: { writer: ['editors'], reader: [] },
          console: { client_id: OIDC_BROWSER_CLIENT, parameters: { resource: OIDC_AUDIENCE } },
        },
        tools: { webhooks: { ticket: { description: 'Files a ticket.', url: `${scene.web.url}/hook` } } },
        agents: { clerk: { description: 'Files.', instructions: 'File.', tools: ['ticket'] } },
      },
    });
    for (const [collection, added] of Object.entries(documents)) await scene.api.add(collection, added);
  });
  beforeEach(() => void (scene.web.requests.length = 0));
  afterAll(() => Promise.all([deployment.close(), chat.close(), scene.web.close(), scene.issuer.close()]));

  describe('signing in', () => signingIn(scene));
  describe('asking', () => asking(scene));
  describe('inspecting a run', () => inspecting(scene));
  describe('what it serves and shows', () => safety(scene));
});
