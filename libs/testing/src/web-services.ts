import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

export interface Listening {
  url: string;
  close(): Promise<void>;
}

export async function listen(listener: RequestListener, port = 0): Promise<Listening> {
  const server = createServer(listener);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

export interface Received {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

export interface WebServices extends Listening {
  requests: Received[];
  /** The queries that either search engine accepted. */
  queries: string[];
  pages: { url: string; title: string; content: string }[];
  /** If set, it answers every request instead. */
  instead?: (response: ServerResponse, request: Received) => void;
}

export const TAVILY_KEY = 'tvly-stand-in-key';

type Reply = [status: number, body: unknown];

/** As docs.searxng.org/dev/search_api has it: form data in, and 403 for a format that is not turned on. */
function searxng({ body }: Received, { pages, queries }: WebServices): Reply {
  const form = new URLSearchParams(body);
  const query = form.get('q');
  if (form.get('format') !== 'json') return [403, 'Forbidden'];
  if (!query) return [400, { error: 'No query' }];
  queries.push(query);
  const results = pages.map((page) => ({ ...page, engine: 'stand-in', score: 1, publishedDate: null }));
  return [200, { query, results, answers: [], infoboxes: [], suggestions: [], unresponsive_engines: [] }];
}

/** As Tavily's own client speaks to it. */
function tavily({ headers, body }: Received, { pages, queries }: WebServices): Reply {
  if (headers.authorization !== `Bearer ${TAVILY_KEY}`) return [401, { detail: { error: 'Unauthorized' } }];
  const { query, max_results = 5 } = JSON.parse(body) as { query: string; max_results?: number };
  if (query.length > 400) return [400, { detail: { error: 'Query is too long.' } }];
  queries.push(query);
  const results = pages.slice(0, max_results).map((page) => ({ ...page, score: 0.9, raw_content: null }));
  return [200, { query, results, images: [], response_time: 0.1 }];
}

function replyTo(request: Received, services: WebServices): Reply {
  if (request.path === '/searxng/search') return searxng(request, services);
  if (request.path === '/tavily/search') return tavily(request, services);
  return request.path.startsWith('/hook') ? [201, { ticket: 'OPS-7' }] : [404, 'Not found'];
}

/** Loopback stand-ins for SearXNG at /searxng, Tavily at /tavily, and a webhook's receiver at /hook. */
export async function startWebServices(): Promise<WebServices> {
  const server = await listen((incoming, response) => {
    void text(incoming).then((body) => {
      const request = { path: incoming.url ?? '', headers: incoming.headers, body };
      services.requests.push(request);
      if (services.instead) {
        services.instead(response, request);
        return;
      }
      const [status, reply] = incoming.method === 'POST' ? replyTo(request, services) : [405, 'Not allowed'];
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
    });
  });
  const services: WebServices = { ...server, requests: [], queries: [], pages: [] };
  return services;
}
