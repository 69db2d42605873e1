import {
  EVALUATOR_ADDRESS,
  messageOf,
  ragAddress,
  requireRole,
  ROUTER_ADDRESS,
  type Health,
  type healthMessages,
  type ServiceHealth,
} from '@shirabe/contracts';
import { isPostgres, ragServices } from '@shirabe/database';
import type { Api, Call } from '@shirabe/messaging';
import type { Services } from '../services.ts';

const WAIT_MS = 4000;

async function ask(name: string, service: Api<typeof healthMessages>, call: Call): Promise<ServiceHealth> {
  try {
    const { parts, jobs } = await service.health({}, { ...call, deadline: Date.now() + WAIT_MS });
    const isLacking = parts.some(({ status }) => status === 'unavailable' || status === 'loading');
    return { name, status: isLacking ? 'degraded' : 'ok', detail: null, parts, jobs };
  } catch (error) {
    return { name, status: 'down', detail: messageOf(error), parts: [], jobs: null };
  }
}

export async function checkHealth(services: Services, call: Call): Promise<Health> {
  requireRole(call.caller, 'admin');
  const { db, version } = services;
  const rags = await ragServices(db);
  const gateway: ServiceHealth = {
    name: 'gateway',
    status: 'ok',
    detail: null,
    parts: [{ kind: 'database', status: 'ready', detail: isPostgres(db) ? 'PostgreSQL' : 'SQLite' }],
    jobs: null,
  };
  const others = await Promise.all([
    ask(ROUTER_ADDRESS, services.router, call),
    ask(EVALUATOR_ADDRESS, services.evaluator, call),
    ...rags.map((rag) => ask(ragAddress(rag), services.rag(rag), call)),
  ]);
  return { version, services: [gateway, ...others] };
}
