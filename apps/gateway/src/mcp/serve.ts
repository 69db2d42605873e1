import { createMcpHandler } from '@modelcontextprotocol/server';
import { ShirabeError, type ConfigFile } from '@shirabe/contracts';
import type { Call } from '@shirabe/messaging';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { sendEventStream } from '../http/event-stream.ts';
import { createMcpServer, type Behind } from './tools.ts';

/** Only a browser sends an Origin. One that matches the Host is no safer, because DNS rebinding gives a page just that. */
function refuseForeignPages(origin: string | undefined, { cors }: ConfigFile): void {
  if (origin === undefined || cors.origins.some((allowed) => allowed === origin || allowed === '*')) return;
  throw new ShirabeError(
    'forbidden',
    `A page at ${origin.slice(0, 200)} may not call /mcp. To allow it, add it to cors.origins.`,
  );
}

function toWebRequest({ method, headers }: FastifyRequest, signal: AbortSignal): Request {
  const pairs = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Request('http://gateway/mcp', { method, headers: pairs, signal });
}

/** Each request gets a server of its own and leaves no session behind, so any replica can take the next. */
export async function serveMcp(behind: Behind, call: Call, reply: FastifyReply): Promise<void> {
  const { request } = reply;
  refuseForeignPages(request.headers.origin, behind.services.settings);
  // MCP dropped batches in June 2025, and one would pass the rate limit as a single request.
  if (Array.isArray(request.body))
    throw new ShirabeError('invalid_request', 'JSON-RPC batches are not taken. Send one message a request.');
  // Always a stream, with our own heartbeats: an answer may take longer than a proxy waits for a first byte.
  const handler = createMcpHandler(() => createMcpServer(behind, call, request), {
    responseMode: 'sse',
    keepAliveMs: 0,
  });
  const response = await handler.fetch(toWebRequest(request, call.signal), { parsedBody: request.body });
  if (response.body && response.headers.get('content-type')?.startsWith('text/event-stream'))
    await sendEventStream(reply, response.body);
  else await reply.send(response);
}
