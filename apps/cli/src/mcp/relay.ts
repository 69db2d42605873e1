import { once } from 'node:events';
import {
  Client as McpClient,
  ProtocolError,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { McpServer, type CallToolResult } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { messageOf } from '@shirabe/contracts';
import type { Client } from '../client/client.ts';
import { untilAborted } from '../host/signals.ts';
import { tell } from '../output/terminal.ts';
import { version } from '../package.ts';

const identity = { name: 'shirabe', version };
/** The gateway's own deadline and the host's cancellation end a call; the SDK's default would, after a minute. */
const NO_TIMEOUT = 2 ** 31 - 1;

/** The gateway's /mcp through a command's usual connection, which follows the data folder's host if that changes. */
async function connectToGateway(client: Client): Promise<McpClient> {
  const transport = new StreamableHTTPClientTransport(new URL('http://gateway/mcp'), {
    fetch: (_url, { method = 'GET', body, headers, signal } = {}) =>
      client.send(method, '/mcp', typeof body === 'string' ? JSON.parse(body) : undefined, {
        headers: Object.fromEntries(new Headers(headers)),
        signal: signal ?? client.signal,
      }),
  });
  // In this revision of the protocol, a cancellation closes its own request, and so reaches the right replica.
  const gateway = new McpClient(identity, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
  await gateway.connect(transport, { timeout: NO_TIMEOUT });
  return gateway;
}

/** Serves the gateway's tools on standard input and output, until the input ends or the command is interrupted. */
export async function relayOverStdio(client: Client): Promise<void> {
  // A host gives up on a server that is slow to start, so only a tool call waits for the embedding model.
  client.needsModel = false;
  const gateway = await connectToGateway(client);
  const { tools } = await gateway.listTools();
  client.needsModel = true;

  const serving = serveStdio(
    () => {
      const { server } = new McpServer(identity, { instructions: gateway.getInstructions() });
      server.registerCapabilities({ tools: {} });
      server.setRequestHandler('tools/list', () => ({ tools }));
      server.setRequestHandler(
        'tools/call',
        ({ params: { name, arguments: input } }, { mcpReq: { signal } }) =>
          gateway
            .callTool({ name, arguments: input }, { signal, timeout: NO_TIMEOUT })
            .catch((error: unknown): CallToolResult => {
              if (error instanceof ProtocolError) throw error;
              return { isError: true, content: [{ type: 'text', text: messageOf(error) }] };
            }),
      );
      return server;
    },
    { onerror: (error) => tell(error.message) },
  );
  await Promise.race([once(process.stdin, 'end'), untilAborted(client.signal)]);
  await serving.close();
  await gateway.close();
}
