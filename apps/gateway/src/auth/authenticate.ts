import { createHash, timingSafeEqual } from 'node:crypto';
import { ShirabeError, type Caller } from '@shirabe/contracts';
import type { FastifyInstance } from 'fastify';

declare module 'fastify' {
  interface FastifyRequest {
    caller?: Caller;
  }
}

const admin: Caller = { subject: 'admin', role: 'admin', groups: [] };

function digest(key: string): Buffer {
  return createHash('sha256').update(key).digest();
}

/** Every route under /v1 needs a key, and it is checked before the body is read. */
export function requireKeys(fastify: FastifyInstance, adminKey: string): void {
  const adminDigest = digest(adminKey);
  fastify.decorateRequest('caller');
  fastify.addHook('onRequest', (request, _reply, done) => {
    // The route's own pattern, which no way of spelling the URL can disguise.
    if (!(request.routeOptions.url ?? request.url).startsWith('/v1')) {
      done();
      return;
    }
    const key = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (key !== undefined && timingSafeEqual(digest(key), adminDigest)) {
      request.caller = admin;
      done();
      return;
    }
    const cause = key === undefined ? 'Send a key as "Authorization: Bearer KEY".' : 'The key is not valid.';
    done(
      new ShirabeError(
        'unauthorized',
        `${cause} The admin key is SHIRABE_ADMIN_KEY, or else the file admin.key in the data folder.`,
      ),
    );
  });
}
