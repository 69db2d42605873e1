import { hasCode, type Caller, type Key } from '@shirabe/contracts';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { sendProblem } from '../http/problems.ts';
import type { Identify } from './identify.ts';
import { NoRole } from './oidc.ts';

declare module 'fastify' {
  interface FastifyRequest {
    caller?: Caller;
    /** The stored key that the caller came with. */
    key?: Key;
    /** The subject of a user who signed in, but has no role. */
    turnedAway?: string;
  }
}

const RECHECK_MS = 500;

/** By the route's own pattern, which no way of spelling the URL can disguise. */
export function needsCaller({ routeOptions, url }: FastifyRequest): boolean {
  return /^\/(v1|mcp)/.test(routeOptions.url ?? url);
}

/** Ends a stream, or any other long request, whose key is revoked or expires under it. */
function endWithKey(request: FastifyRequest, reply: FastifyReply, identify: Identify): void {
  const end = (error: unknown): void => {
    if (!hasCode(error, 'unauthorized') || reply.raw.writableEnded) return;
    if (reply.raw.headersSent) reply.raw.destroy();
    else sendProblem(error, request, reply);
  };
  if (reply.raw.destroyed) return;
  const timer = setInterval(() => void identify(request.headers).catch(end), RECHECK_MS);
  reply.raw.once('close', () => clearInterval(timer));
}

/** Every route under /v1 and /mcp needs a caller, who is checked before the body is read. */
export function requireCallers(fastify: FastifyInstance, identify: Identify): void {
  fastify.decorateRequest('caller');
  fastify.decorateRequest('key');
  fastify.decorateRequest('turnedAway');
  fastify.addHook('onRequest', async (request, reply) => {
    if (!needsCaller(request)) return;
    try {
      Object.assign(request, await identify(request.headers));
    } catch (error) {
      if (error instanceof NoRole) request.turnedAway = error.subject;
      throw error;
    }
    // In place, as this very object is the current trace, from which messages take theirs.
    if (request.trace) request.trace.subject = request.caller?.subject;
    reply.raw.setHeader('cache-control', 'no-store');
    if (request.key) endWithKey(request, reply, identify);
  });
}
