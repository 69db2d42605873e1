import type { Server, ServerResponse } from 'node:http';
import { DRAIN_MS } from '@shirabe/messaging';

/**
 * Wraps `close` so that it ends once the requests in flight have their replies. Node alone would also wait
 * for connections that are kept alive, and for those that a client opened and never used.
 */
export function draining(
  server: Server,
  close: () => Promise<void>,
  drainMs = DRAIN_MS,
): () => Promise<void> {
  let inFlight = 0;
  server.on('request', (_request, response: ServerResponse) => {
    inFlight++;
    response.once('close', () => inFlight--);
  });
  return async () => {
    const until = Date.now() + drainMs;
    const sweeping = setInterval(() => {
      if (inFlight === 0 || Date.now() >= until) server.closeAllConnections();
    }, 50);
    await close().finally(() => clearInterval(sweeping));
  };
}
