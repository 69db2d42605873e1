import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { listen, type Listening } from './web-services.ts';

const say = (text: string) => ({ content: [{ type: 'text' as const, text }] });

/** A real MCP server, from the official SDK, with made-up tools. */
function roomServer(booked: unknown[]): McpServer {
  const server = new McpServer({ name: 'rooms', version: '1.0.0' });
  const booking = z.object({ room: z.string(), people: z.int().min(1), note: z.string().optional() });
  server.registerTool('book', { description: 'Books a meeting room.', inputSchema: booking }, (input) => {
    booked.push(input);
    return input.room === 'Attic'
      ? { ...say('The Attic is closed.'), isError: true }
      : say(`Booked ${input.room}.`);
  });
  server.registerTool('environment', { annotations: { readOnlyHint: true } }, () =>
    say(JSON.stringify(process.env)),
  );
  server.registerTool('flood', {}, () => say('x'.repeat(2_000_000)));
  return server;
}

export async function startMcpServer(key: string, port = 0): Promise<Listening & { booked: unknown[] }> {
  const booked: unknown[] = [];
  const handle = toNodeHandler(createMcpHandler(() => roomServer(booked)));
  const server = await listen((request, response) => {
    if (request.headers.authorization === `Bearer ${key}`) void handle(request, response);
    else response.writeHead(401).end();
  }, port);
  return { ...server, url: `${server.url}/mcp`, booked };
}

export function serveRoomsOnStdio(): void {
  serveStdio(() => roomServer([]));
}

/** The same server as a program. */
export const mcpProgram = {
  command: process.execPath,
  args: [
    '--input-type=module',
    '-e',
    `(await import(${JSON.stringify(import.meta.url)})).serveRoomsOnStdio()`,
  ],
};
