import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface EmbeddingRequest {
  body: { model: string; input: string | string[]; dimensions?: number; encoding_format?: string };
  headers: IncomingHttpHeaders;
  texts: string[];
}

/** `undefined` gives the usual vectors, and `drop` breaks the connection. */
export type EmbeddingReply =
  | undefined
  | { status: number; headers?: Record<string, string>; body?: unknown }
  | { vectors: unknown[] }
  | { drop: true };

export interface EmbeddingServer {
  /** Ends in /v1. */
  url: string;
  requests: EmbeddingRequest[];
  /** Every text that it was sent, in order, including those with which a client gets to know the model. */
  texts(): string[];
  /** Decides each reply, and holds it for as long as its promise is pending. May be replaced at any time. */
  script: (request: EmbeddingRequest) => EmbeddingReply | Promise<EmbeddingReply>;
  /** Changing this puts another model behind every name. */
  weights: string;
  close(): Promise<void>;
}

export interface EmbeddingServerOptions extends Partial<Pick<EmbeddingServer, 'script'>> {
  /** For requests that ask for none. */
  dimensions?: number;
  port?: number;
}

const SLOTS_PER_WORD = 8;
const WORD = /[a-z\d]+|\p{L}/gu;

/** Texts that share words point the same way, and each model has its own directions. Not of unit length. */
export function hashedWords(text: string, model: string, dimensions: number): number[] {
  const vector = new Array<number>(dimensions).fill(0);
  for (const word of new Set(text.toLowerCase().match(WORD) ?? [text])) {
    const hash = createHash('sha256').update(`${model}\n${word}`).digest();
    for (let slot = 0; slot < SLOTS_PER_WORD; slot++) {
      const at = hash.readUInt16BE(slot * 4) % dimensions;
      // Short words are the common ones, and count for less.
      vector[at] = (vector[at] ?? 0) + (hash.readInt16BE(slot * 4 + 2) / 2 ** 15) * Math.min(word.length, 6);
    }
  }
  return vector;
}

function send(response: ServerResponse, status: number, body: unknown, headers?: object): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}

/** A loopback server that speaks OpenAI's embeddings protocol, in floats. */
export async function startEmbeddingServer(options: EmbeddingServerOptions = {}): Promise<EmbeddingServer> {
  const { dimensions = 256, port = 0, script = () => undefined } = options;

  function usualReply({ body, texts }: EmbeddingRequest): NonNullable<EmbeddingReply> {
    if (texts.length === 0 || texts.length > 2048 || texts.includes(''))
      return { status: 400, body: { error: { message: "'$.input' is invalid." } } };
    const model = body.model + stand.weights;
    return { vectors: texts.map((text) => hashedWords(text, model, body.dimensions ?? dimensions)) };
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    if (incoming.url !== '/v1/embeddings') {
      response.writeHead(404).end();
      return;
    }
    const body = (await json(incoming)) as EmbeddingRequest['body'];
    const request = { body, headers: incoming.headers, texts: [body.input].flat() };
    stand.requests.push(request);
    const reply = (await stand.script(request)) ?? usualReply(request);
    if ('drop' in reply) response.destroy();
    else if ('status' in reply) {
      const { status, headers, body: refusal = { error: { message: `Scripted ${status}` } } } = reply;
      send(response, status, refusal, headers);
    } else {
      // Last first: the protocol orders vectors by `index` alone.
      const data = reply.vectors.map((embedding, index) => ({ object: 'embedding', index, embedding }));
      send(response, 200, { object: 'list', model: body.model, data: data.reverse() });
    }
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error: unknown) => {
      send(response, 500, { error: { message: `The script threw ${String(error)}` } });
    });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');

  const stand: EmbeddingServer = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests: [],
    texts: () => stand.requests.flatMap(({ texts }) => texts),
    script,
    weights: '',
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
  return stand;
}
