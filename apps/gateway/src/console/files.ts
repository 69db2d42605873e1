import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { FastifyInstance } from 'fastify';

/** Only the console's own files run, and it talks only to this gateway, whatever text it is made to show. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self'",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
].join('; ');

/** The page at / and its files under /assets. Its views are named after a "#", so it shadows no other path. */
export function serveConsole(fastify: FastifyInstance, folder: string): void {
  fastify.get('/', async (_request, reply) => {
    const page = await readFile(join(folder, 'index.html'));
    return reply
      .headers({ 'content-security-policy': POLICY, 'cache-control': 'no-cache' })
      .type('text/html; charset=utf-8')
      .send(page);
  });
  // Imported late, as Jest can't load it in one graph with content-disposition, which it requires.
  void fastify.register(import('@fastify/static'), {
    root: join(folder, 'assets'),
    prefix: '/assets/',
    decorateReply: false,
    index: false,
    preCompressed: true,
    // A file's name holds the hash of its content.
    immutable: true,
    maxAge: '1y',
  });
}
