import { messageOf, ShirabeError } from '@shirabe/contracts';
import type { FastifyInstance } from 'fastify';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Fastify's own parser turns bytes that aren't UTF-8 into garbled text, and doesn't say where JSON is broken. */
export function readJsonBodies(fastify: FastifyInstance): void {
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_request, body: Buffer, done) => {
    try {
      done(null, body.length === 0 ? undefined : JSON.parse(utf8.decode(body)));
    } catch (cause) {
      done(
        new ShirabeError('invalid_request', `The body is not JSON in UTF-8: ${messageOf(cause)}`, { cause }),
      );
    }
  });
}
