import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { FastifyReply } from 'fastify';

/** A comment, which clients skip. It keeps a proxy from closing a quiet stream. */
const HEARTBEAT = ': waiting\n\n';
const HEARTBEAT_MS = 2000;

/**
 * Sends frames, each of which is whole events. The headers go at once, and heartbeats keep their own time,
 * because what yields the frames may be waiting for a service to come back.
 */
export async function sendEventStream(
  reply: FastifyReply,
  frames: AsyncIterable<string | Uint8Array>,
): Promise<void> {
  const headers = {
    'content-type': 'text/event-stream; charset=utf-8',
    // A proxy that compresses a stream also holds it back.
    'cache-control': 'no-cache, no-transform',
    'x-accel-buffering': 'no',
  };
  const body = new PassThrough();
  const beat = () => body.writable && !body.writableNeedDrain && body.write(HEARTBEAT);
  const timer = setInterval(beat, HEARTBEAT_MS);
  body.once('close', () => clearInterval(timer));
  beat();
  // A failure destroys the body, and Fastify then drops the connection.
  pipeline(frames, body).catch(() => undefined);
  await reply.headers(headers).send(body);
}
