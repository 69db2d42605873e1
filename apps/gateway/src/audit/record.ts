import type { Problem } from '@shirabe/contracts';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { needsCaller } from '../auth/authenticate.ts';
import type { AuditLog, Happening } from './audit-log.ts';

declare module 'fastify' {
  interface FastifyRequest {
    /** What a handler adds to its audit entry. */
    audited?: Happening['details'];
  }
}

/** A 404 is among them, as that is what a caller gets for what they may not read. */
const REFUSALS = new Set([401, 403, 404, 413, 429]);

/** Questions and signs of life. Any other route that is not a read counts as a change, a new one included. */
const NOT_CHANGES = new Set([
  '/v1/ask',
  '/v1/search',
  '/v1/grade',
  '/v1/explain',
  '/v1/agents/:name/runs',
  '/v1/threads/:id/fork',
  '/v1/runs/:id/cancel',
  '/v1/chat/completions',
  '/mcp',
  '/v1/collections/:name/sources/:source/reports',
]);

/** Only these are taken from a request and its reply, so that no text or secret gets in by a new field. */
const SENT = [
  'name',
  'role',
  'groups',
  'writers',
  'expires_at',
  'forwards_users',
  'deleted',
  'decision',
  'activate',
];
const GIVEN = ['id', 'job_id', 'subject'];

function fieldsOf(value: unknown, names: string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(value ?? {}).filter(([name]) => names.includes(name)));
}

/** Read from the text, as a reply may be a document of 50 MB. It finds OpenAI's shape of an error too. */
function codeIn(payload: unknown): string | null {
  return (typeof payload === 'string' ? /"code":"(\w+)"/.exec(payload)?.[1] : undefined) ?? null;
}

function happeningOf(request: FastifyRequest, status: number, payload: unknown): Happening {
  const { caller, turnedAway, key, method, url, routeOptions, socket } = request;
  return {
    subject: caller?.subject ?? turnedAway ?? null,
    key_id: key?.id ?? null,
    address: socket.remoteAddress ?? null,
    // Nothing that an unknown caller wrote is kept.
    action: `${method} ${caller ? url.split('?', 1).join() : (routeOptions.url ?? 'unknown')}`,
    status,
    code: status < 400 ? null : codeIn(payload),
    details: {},
  };
}

/** For a refusal that the reply's status doesn't show: of one document in an upload, or of an MCP tool. */
export function recordRefusal(
  audit: AuditLog,
  request: FastifyRequest,
  { status, code }: Pick<Problem, 'status' | 'code'>,
  details: Happening['details'],
): void {
  if (REFUSALS.has(status)) audit.refused({ ...happeningOf(request, status, null), code, details });
}

export function recordRequests(fastify: FastifyInstance, audit: AuditLog): void {
  fastify.decorateRequest('audited');
  fastify.addHook('onSend', async (request, { statusCode: status }, payload) => {
    const { method, routeOptions, caller, body, audited } = request;
    if (!needsCaller(request) && routeOptions.url !== '/sign-in/link') return;
    if (REFUSALS.has(status)) audit.refused(happeningOf(request, status, payload));
    if (!caller || ['GET', 'HEAD', 'OPTIONS'].includes(method) || NOT_CHANGES.has(routeOptions.url ?? ''))
      return;

    const happening = happeningOf(request, status, payload);
    // A change may have been made although its sender hung up or a service fell silent.
    if (status >= 400 && (status < 499 || happening.code === 'overloaded')) return;
    const isNew = (status === 201 || status === 202) && typeof payload === 'string';
    const details = {
      ...fieldsOf(body, SENT),
      ...(isNew && fieldsOf(JSON.parse(payload), GIVEN)),
      ...audited,
    };
    await audit.changed({ ...happening, details });
  });
}
