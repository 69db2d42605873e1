import cors from '@fastify/cors';
import helmet from '@fastify/helmet';
import type { ConfigFile } from '@shirabe/contracts';
import type { FastifyInstance } from 'fastify';

/** Security headers on every reply, and CORS for the origins that the settings name. A preflight needs no key. */
export function guardBrowsers(fastify: FastifyInstance, { origins }: ConfigFile['cors']): void {
  void fastify.register(helmet, {
    contentSecurityPolicy: {
      useDefaults: false,
      // The page at /docs has inline styles and pictures.
      directives: {
        defaultSrc: ["'self'"],
        styleSrc: ["'self'", "'unsafe-inline'"],
        imgSrc: ["'self'", 'data:'],
        objectSrc: ["'none'"],
        baseUri: ["'none'"],
        formAction: ["'self'"],
        frameAncestors: ["'none'"],
      },
    },
    xFrameOptions: { action: 'deny' },
    // Other hosts under the operator's domain are not ours to speak for.
    strictTransportSecurity: { includeSubDomains: false },
  });
  if (origins.length === 0) return;

  void fastify.register(cors, {
    origin: origins.includes('*') ? '*' : origins,
    methods: ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'],
    exposedHeaders: ['location', 'retry-after', 'content-disposition', 'www-authenticate', 'mcp-session-id'],
    maxAge: 600,
  });
  // A handler that writes to the socket itself would otherwise leave them out.
  fastify.addHook('onRequest', (_request, reply, done) => {
    for (const [name, value] of Object.entries(reply.getHeaders()))
      if (value !== undefined) reply.raw.setHeader(name, value);
    done();
  });
}
