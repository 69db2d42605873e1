import type { ChatServer } from '@shirabe/testing';
import type { WebServices } from '@shirabe/testing/web-services';
import type { Deployment } from '../harness/deployment.ts';
import type { bySignature } from './script.ts';

/** Real services, with stand-ins for the chat model and the web. */
export interface Scene {
  deployment: Deployment;
  web: WebServices;
  chat: ChatServer;
  script(...args: Parameters<typeof bySignature>): void;
}

export const GARDEN = {
  url: 'https://example.org/ryoanji',
  title: 'Ryoanji',
  content: 'Visitors are welcome. The rock garden at Ryoanji has fifteen stones.',
};

export function run({ deployment }: Scene, agent: string, input: unknown, more = {}) {
  return deployment.api.expect(200, 'POST', `/v1/agents/${agent}/runs`, { input, ...more });
}

export function resume({ deployment }: Scene, { run_id, pending }, decision: string, input?: object) {
  return deployment.api.expect(200, 'POST', `/v1/runs/${run_id}/resume`, {
    pending_id: pending.id,
    decision,
    input,
  });
}

export function prompts({ chat }: Scene, signature: string) {
  return chat.requests.filter(({ schemaName }) => schemaName === signature).map(({ prompt }) => prompt);
}

export const codes = ({ degraded }) => degraded.map(({ code }) => code);
