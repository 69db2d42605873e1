import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';

/** A comment, which clients skip. It keeps a proxy from closing a quiet stream. */
export const HEARTBEAT = ': waiting\n\n';

export async function sendEventStream(reply: FastifyReply, frames: AsyncIterable<string>): Promise<void> {
  const headers = {
    'content-type': 'text/event-stream; charset=utf-8',
    'cache-control': 'no-cache',
    'x-accel-buffering': 'no',
  };
  await reply.headers(headers).send(Readable.from(frames));
}
