import { limits, requireRole, ShirabeError, type Settings } from '@shirabe/contracts';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { DOCUMENTS_ROUTE } from '../documents/documents.controller.ts';

const LARGE_BODIES: Record<string, number | undefined> = {
  [DOCUMENTS_ROUTE]: limits.uploadBytes,
  '/v1/chat/completions': limits.chatBytes,
};

/** Lets a few routes take more than the usual body. An upload's is not read unless its sender may write. */
export function allowLargeBodies(fastify: FastifyInstance): void {
  fastify.addHook('onRoute', (route) => {
    route.bodyLimit = LARGE_BODIES[route.url] ?? route.bodyLimit;
  });
  fastify.addHook('onRequest', ({ caller, method, routeOptions }, _reply, done) => {
    if (caller && method === 'POST' && routeOptions.url === DOCUMENTS_ROUTE) requireRole(caller, 'writer');
    done();
  });
}

/** A large body that doesn't state its size may be as large as any. */
function uploadBytes({ method, routeOptions: { url = '' }, headers }: FastifyRequest): number {
  if (method !== 'POST') return 0;
  const bytes = Math.min(Number(headers['content-length'] ?? Infinity), LARGE_BODIES[url] ?? 0);
  // An ordinary chat is a question, and doesn't wait for uploads.
  return url === DOCUMENTS_ROUTE || bytes > limits.requestBytes ? bytes : 0;
}

/** Bounds what one gateway holds in memory. A request past a bound is refused before its body is read. */
export function refuseOverload(fastify: FastifyInstance, most: Settings['overload']): void {
  const held = { requests: 0, bytes: 0 };
  fastify.addHook('onRequest', (request, reply, done) => {
    // The probes stay up, and a cancellation only lightens the load.
    if (!request.caller || request.routeOptions.url?.endsWith('/cancel')) {
      done();
      return;
    }
    // It left while its key was looked up, so no `close` would come to give its share back.
    if (reply.raw.destroyed) {
      done(new ShirabeError('cancelled', 'The client went away.'));
      return;
    }
    const bytes = uploadBytes(request);
    const refuse = (what: string, setting: string) =>
      done(
        new ShirabeError(
          'overloaded',
          `The gateway is busy with ${what}. Try again shortly; if it lasts, add replicas or raise overload.${setting}.`,
        ),
      );
    if (held.requests >= most.requests) refuse(`${held.requests} requests`, 'requests');
    else if (bytes > 0 && held.bytes > 0 && held.bytes + bytes > most.upload_megabytes * 2 ** 20)
      refuse('other uploads', 'upload_megabytes');
    else {
      held.requests++;
      held.bytes += bytes;
      reply.raw.once('close', () => {
        held.requests--;
        held.bytes -= bytes;
      });
      done();
    }
  });
}
