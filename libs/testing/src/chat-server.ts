import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ChatBody {
  model: string;
  messages: { role: string; content: string }[];
  response_format?: { type: string; json_schema?: { name: string; schema: Record<string, unknown> } };
  [field: string]: unknown;
}

export interface ChatRequest {
  body: ChatBody;
  headers: IncomingHttpHeaders;
  /** The text of all the messages. */
  prompt: string;
  /** The name of the signature, when it asks for JSON. */
  schemaName: string | undefined;
  /** Resolves when the reply has ended or the client has hung up. */
  closed: Promise<void>;
}

interface Streamed {
  chunks: Iterable<string> | AsyncIterable<string>;
  /** `drop` breaks the connection instead of finishing. */
  finish?: 'stop' | 'length' | 'drop';
}

export type Scripted =
  | string
  | Streamed
  | { status: number; headers?: Record<string, string>; body?: unknown }
  | { raw: string }
  /** One whole message, for a client that does not stream. */
  | { message: { content: string | null; tool_calls?: object[] } }
  | { hang: true };

export interface ChatServer {
  /** Ends in /v1. */
  url: string;
  requests: ChatRequest[];
  close(): Promise<void>;
}

const EVENT_STREAM = { 'content-type': 'text/event-stream' };

async function stream(response: ServerResponse, request: ChatRequest, { chunks, finish = 'stop' }: Streamed) {
  const send = (fields: object): Promise<unknown> => {
    const event = {
      id: 'scripted',
      object: 'chat.completion.chunk',
      created: 0,
      model: request.body.model,
      ...fields,
    };
    const written = new Promise((resolve) => response.write(`data: ${JSON.stringify(event)}\n\n`, resolve));
    return Promise.race([written, request.closed]);
  };
  const sendDelta = (delta: object, reason: string | null = null): Promise<unknown> =>
    send({ choices: [{ index: 0, delta, finish_reason: reason }] });

  response.writeHead(200, EVENT_STREAM);
  await sendDelta({ role: 'assistant', content: '' });
  let output = 0;
  for await (const content of chunks) {
    if (response.destroyed) return;
    output += 1;
    await sendDelta({ content });
    // Lets a client in the same process read, however long the script runs.
    await new Promise(setImmediate);
  }
  if (finish === 'drop') {
    response.socket?.end();
    return;
  }
  await sendDelta({}, finish);
  const input = Math.ceil(request.prompt.length / 4);
  await send({
    choices: [],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  });
  response.end('data: [DONE]\n\n');
}

function complete(response: ServerResponse, { body }: ChatRequest, message: { tool_calls?: object[] }): void {
  const finish_reason = message.tool_calls ? 'tool_calls' : 'stop';
  const choices = [{ index: 0, message: { role: 'assistant', ...message }, finish_reason }];
  response.writeHead(200, { 'content-type': 'application/json' });
  response.end(
    JSON.stringify({ id: 'scripted', object: 'chat.completion', created: 0, model: body.model, choices }),
  );
}

async function play(response: ServerResponse, request: ChatRequest, reply: Scripted): Promise<void> {
  if (typeof reply === 'string') await stream(response, request, { chunks: reply.match(/.{1,5}/gsu) ?? [] });
  else if ('chunks' in reply) await stream(response, request, reply);
  else if ('raw' in reply) response.writeHead(200, EVENT_STREAM).end(reply.raw);
  else if ('message' in reply) complete(response, request, reply.message);
  else if ('status' in reply) {
    const { status, headers, body = { error: { message: `Scripted ${status}` } } } = reply;
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  }
}

/** A loopback server that speaks OpenAI's streaming chat protocol and says what the script tells it to. */
export async function startChatServer(
  script: (request: ChatRequest) => Scripted | Promise<Scripted>,
): Promise<ChatServer> {
  const requests: ChatRequest[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.url !== '/v1/chat/completions') {
      response.writeHead(404).end();
      return;
    }
    const closed = new Promise<void>((resolve) => response.once('close', resolve));
    const body = (await json(incoming)) as ChatBody;
    const prompt = body.messages.map(({ content }) => content).join('\n');
    const schemaName = body.response_format?.json_schema?.name;
    const request = { body, headers: incoming.headers, prompt, schemaName, closed };
    requests.push(request);
    await play(response, request, await script(request));
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else
        response
          .writeHead(500)
          .end(JSON.stringify({ error: { message: `The script threw ${String(error)}` } }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}
